import base64
import json
import re
import shlex
import string

import pytest

from agentsite.errors import AgentsiteError
from tests.redact.samples import ALNUM, HEX, UPPER, key_lines, noise, pem, redacted, redactor

TOKENS = [
    ("anthropic-key", "sk-" + "ant-api03-" + noise(93) + "AA"),
    ("anthropic-key", "sk-" + "ant-oat01-" + noise(40) + "_-" + noise(50)),
    ("openai-key", "sk-" + "proj-" + noise(120)),
    ("openrouter-key", "sk-" + "or-v1-" + noise(64, alphabet=HEX)),
    ("api-key", "sk-" + noise(48)),
    ("groq-key", "gsk" + "_" + noise(52)),
    ("huggingface-token", "hf" + "_" + noise(34)),
    ("github-token", "ghp" + "_" + noise(36)),
    ("github-token", "github" + "_pat_" + noise(22) + "_" + noise(59)),
    ("gitlab-token", "glpat" + "-" + noise(20)),
    ("aws-key", "AKIA" + noise(16, alphabet=UPPER)),
    ("google-key", "AIza" + noise(35)),
    ("google-token", "ya29" + "." + noise(120)),
    ("azure-secret", "abc8" + "Q~" + noise(34)),
    ("npm-token", "npm" + "_" + noise(36)),
    ("pypi-token", "pypi-" + "AgEIcHlwaS5vcmc" + noise(70)),
    ("stripe-key", "sk_" + "live_" + noise(24)),
    ("stripe-key", "whsec" + "_" + noise(32)),
    ("slack-token", "xoxb" + "-1234567890-1234567890123-" + noise(24)),
    ("sendgrid-key", "SG" + "." + noise(22) + "." + noise(43)),
    ("telegram-token", "123456789" + ":AA" + noise(33)),
    ("vault-token", "hvs" + "." + noise(90)),
    ("digitalocean-token", "dop" + "_v1_" + noise(64, alphabet=HEX)),
    ("terraform-token", noise(14) + ".atlas" + "v1." + noise(67)),
    ("mailchimp-key", noise(32, alphabet=HEX) + "-us" + "21"),
    ("cloudflare-token", "cfut" + "_" + noise(48)),
    ("openshift-token", "sha256" + "~" + noise(43)),
    ("api-key", "phx" + "_" + noise(45)),
    ("jwt", "eyJ" + noise(33) + ".eyJ" + noise(60) + "." + noise(43)),
]


@pytest.mark.parametrize(("kind", "token"), TOKENS, ids=[kind for kind, _ in TOKENS])
def test_tokens_are_known_by_shape(kind, token):
    for place in ["{}", "use {}, then", '"a\\n{}"', "?q=a%3D{}&b", "密钥是{}。", "KEY={}"]:
        assert redacted(place.format(token)) == place.format(f"[REDACTED:{kind}]")


# § stands for the secret.
ANY_PASSWORD = [
    "DB_PASSWORD=§",
    "export PGPASSWORD='§'",
    "+MYSQL_PWD=§\n-OTHER=1",
    "    12→SMTP_PASS=§",
    '.env:3:JWT_SECRET="§"',
    '{"user": "a", "password": "§"}',
    '{\\"password\\":\\"§\\",\\"port\\":1}',
    "{'db_password': '§'}",
    "db:\n  password: §\n  port: 5432",
    "  password: § # rotate",
    "  password: |\n    §\n",
    "- name: DB_PASSWORD\n  value: §\n",
    '+  - name: DB_PASSWORD\n+    value: "§"',
    '{"name": "DB_PASSWORD", "value": "§"}',
    'password = "§"',
    "[client]\npassword = §\n",
    "spring.datasource.password=§",
    "<password>§</password>",
    '<add key="ClearTextPassword" value="§" />',
    '<db user="a" password="§"/>',
    'const dbPassword = "§";',
    'password := "§"',
    'password: str = "§"',
    "'password' => '§',",
    'connect(user="a", password="§")',
    'os.environ["DB_PASSWORD"] = "§"',
    'os.getenv("DB_PASSWORD", "§")',
    'process.env.DB_PASSWORD || "§"',
    "${DB_PASSWORD:-§}",
    "ENV DB_PASSWORD §",
    "tool --password § --verbose",
    "tool --db-password=§ run",
    "docker run -e POSTGRES_PASSWORD=§ postgres",
    "postgres://app:§@db.internal:5432/app",
    "redis://:§@localhost",
    "https:\\/\\/me:§@host\\/x",
    "app:§@tcp(db:3306)/app",
    "Server=db;User Id=sa;Password=§;Encrypt=true",
    "jdbc:mysql://db/app?user=a&password=§&ssl=1",
    "curl -s -u admin:§ https://host",
    "curl https://host \\\n  --user 'admin:§'",
    "mysql -u root -p§ app",
    "sshpass -p '§' ssh -p 22 host",
    "redis-cli -a § ping",
    "docker login -u me -p § host",
    "CREATE USER a WITH PASSWORD '§';",
    "ALTER USER a IDENTIFIED BY '§';",
    "machine host login me password §",
    "**Password:** `§`",
    "echo § | sudo -S true",
    'requests.get(url, auth=("admin", "§"))',
    '$password = ConvertTo-SecureString "§" -AsPlainText',
    "gh secret set DEPLOY --body '§'",
    "密码：§。",
    "password = '''§'''",
    "password: !!str §\n",
    'char password[] = "§";',
    'os.getenv("DB_PASSWORD", default="§")',
    'variable "db_password" {\n  type = string\n  default = "§"\n}',
    "<password>\n  §\n</password>",
    "<key>password</key>\n<string>§</string>",
    '<entry key="db.password">§</entry>',
    "data:\n  note: |\n    a\n  db-url: §\nkind: Secret\ntype: Opaque",
    '{\n "data": {\n  "url": "§"\n },\n "kind": "Secret"\n}',
    "machine host\n  login me\n  password §\n",
    "db.internal:5432:app:me:§",
    "tool --password \\\n  §",
    "ldapsearch -D cn=me -w § -b x",
    "aws ssm put-parameter --value § --type SecureString",
    "htpasswd -b file me §\n",
    "echo 'me:§' | chpasswd",
    "jdbc:oracle:thin:me/§@db:1521",
    "await page.getByLabel('Password').fill('§')",
    "\x1b[01;31m\x1b[KPASSWORD\x1b[m\x1b[K=§",
    '\x1b[34m"password"\x1b[0m: \x1b[32m"§"\x1b[0m',
]


@pytest.mark.parametrize("place", ANY_PASSWORD)
def test_passwords_are_known_by_position(place):
    for password in ["hunter22", "Tr0ub4dor!3x", "marmalade", "blue-Otter-42", noise(24)]:
        masked = redacted(place.replace("§", password))
        assert masked.replace(":secret]", ":password]") == place.replace("§", "[REDACTED:password]")


@pytest.mark.parametrize(
    ("place", "kind"),
    [
        ("Authorization: Bearer §", "authorization"),
        ('curl -H "Authorization: token §" host', "authorization"),
        ('{"Authorization": "Basic §"}', "authorization"),
        ("> proxy-authorization: §\r\n", "authorization"),
        ("send Bearer § along", "authorization"),
        ("Authorization: AWS4-HMAC-SHA256 SignedHeaders=host, Signature=§", "authorization"),
        ("Cookie: theme=dark; sid=§; lang=en", "cookie"),
        ("< set-cookie: session=§; Path=/; Max-Age=31536000", "cookie"),
        ("curl -b 'sid=§' host", "cookie"),
        ("-H 'X-Api-Key: §'", "api-key"),
        ("apiKey: '§',", "api-key"),
        ("API_KEY_BILLING=§", "api-key"),
        ("DATADOG_KEY=§", "api-key"),
        ("AccountName=a;AccountKey=§;EndpointSuffix=core", "api-key"),
        ("curl -u §: host", "api-key"),
        ("aws_secret_access_key = §", "api-key"),
        ("aws configure set aws_secret_access_key §", "api-key"),
        ("SECRET_KEY_BASE=§", "secret"),
        ('"auth": "§"', "secret"),
        ("//registry.example/:_authToken=§", "token"),
        ("https://host/cb?access_token=§&state=1", "token"),
        ("https://host/blob?sv=1&sig=§", "token"),
        ("https://§@host/repo.git", "token"),
        ('client.setToken("§")', "token"),
        ('API_KEY = (\n    "§"\n)', "api-key"),
        ('API_KEYS=["§", "§"]', "api-key"),
        ("| API_KEY | § |", "api-key"),
        ("Access token:\n§\n", "token"),
        ("token      §", "token"),
        ("the password is §.", "password"),
        ("my API key is §", "api-key"),
        ("https://host/weather?key=§", "api-key"),
        (".example.com\tTRUE\t/\tTRUE\t0\tsid\t§", "cookie"),
        ('{"name": "sid", "value": "§", "domain": "a.com"}', "cookie"),
        ("JSESSIONID=§", "cookie"),
    ],
)
def test_generated_secrets_are_known_by_position(place, kind):
    for secret in [noise(40), noise(32, alphabet=HEX)]:
        assert redacted(place.replace("§", secret)) == place.replace("§", f"[REDACTED:{kind}]")


@pytest.mark.parametrize(
    "password", ["p@ss/w0rd#1", "a&b;c(9)Z", "$ecr3t!pw", "pässwörd9", "Pa$$w0rd", "my.dog.Rex7"]
)
def test_punctuation_does_not_end_a_password(password):
    for place in ["DB_PASSWORD=§\n", '"password": "§"', "mysql://root:§@db/app", "password: §\n"]:
        assert redacted(place.replace("§", password)) == place.replace("§", "[REDACTED:password]")


@pytest.mark.parametrize(
    ("place", "written"),
    [
        ("DB_PASSWORD=§\n", str),
        ("password: §\n", str),
        ("password = §\n", str),
        ("db.password=§\n", str),
        ('"password": §', json.dumps),
        ("SECRET_KEY = §", repr),
        ("export DB_PASSWORD=§ && run", shlex.quote),
        ("mysql -u me -p§ app", shlex.quote),
    ],
)
def test_generated_passwords_are_masked_whatever_their_punctuation(place, written):
    shared = redactor()
    passwords = (noise(20, seed, ALNUM + string.punctuation) for seed in range(500))
    masked = (shared.text(place.replace("§", written(password))) for password in passwords)
    # A leading `=` or `>` passes for part of the assignment.
    assert not [
        text for text in masked if len(re.sub(r"\[REDACTED:\w+\]", "", text)) > len(place) + 3
    ]


def test_a_quote_and_a_bracket_in_a_password_are_not_the_end_of_a_tag():
    assert (
        redacted("""tool --password 'wi">4IX@c1]/E'""") == "tool --password '[REDACTED:password]'"
    )


def test_base64_padding_is_not_an_assignment():
    encoded = base64.b64encode(b"blue-Otter-42").decode()
    assert redacted(f"data:\n  password: {encoded}\n") == "data:\n  password: [REDACTED:password]\n"


def test_a_passphrase_and_a_very_long_value_are_masked_whole():
    assert redacted('passphrase = "olive tram cactus"') == 'passphrase = "[REDACTED:password]"'
    assert redacted(f"SESSION_TOKEN={noise(9000)} next") == "SESSION_TOKEN=[REDACTED:token] next"


READABLE = [
    "commit " + noise(40, alphabet=HEX),
    "session_id: 3f2b8c1e-9d4a-4f6b-8a2e-5c7d9e1f3a4b",
    '"key": "3f2b8c1e-9d4a-4f6b-8a2e-5c7d9e1f3a4b"',
    "cache_key = '" + noise(64, alphabet=HEX) + "'",
    '"integrity": "sha512-' + noise(86) + '=="',
    "next_page_token: " + noise(40),
    "public_key = '" + noise(44) + "'",
    "OPENAI_API_KEY=your-api-key-here",
    "API_KEY=sk-" + "x" * 32,
    "ANTHROPIC_API_KEY=sk-ant-...",
    "API_KEY=<paste it>",
    "TOKEN=$GITHUB_TOKEN",
    "TOKEN=$(gh auth token)",
    "token: ${{ secrets.NPM_TOKEN }}",
    "password: '{{ vault_password }}'",
    "PASSWORD=********",
    "PASSWORD=\nUSER=app",
    "PWD=/srv/app",
    "PWD=/tmp/tmpZq8vK3mX/a1",
    "passwd = HTTPPasswordMgr()",
    "kind: ConfigMap\ndata:\n  mode: production-42",
    "aws ssm put-parameter --value eu-west-2 --type String",
    "PASSWORD_FILE=/run/secrets/db",
    "private_key: certs/server.pem",
    "TOKEN_URL=https://auth.example/token",
    'api_key = "OPENAI_API_KEY"',
    'TOKEN_KEY = "auth_token"',
    "password = request.form['password']",
    "password = getpass()",
    "    user, password = entered\n",
    "login(password=proposed_password\n)",
    "def load(private_key: ed25519.Ed25519PrivateKey, n):",
    'if not password:\n    raise ValueError("empty")',
    "API_KEY=\nBUILD_ID=" + noise(24),
    "arn:aws:secretsmanager:eu-west-2:1:secret:Database-a1b2c3",
    "password = user_password",
    "self.password = password",
    "connect(password=db_pass, user=name)",
    "{ password: hashedPassword, token: row.token2 }",
    "password: string;",
    "password: Optional[str] = None",
    "secret: Uint8Array,",
    "const token = await fetchToken(id);",
    'log("password=" + password + "&user=" + user)',
    'password: "Enter your password"',
    'password: "Must be at least 8 characters"',
    'fields = ["password", "email_address"]',
    "The password is incorrect.",
    "Password: required",
    "max_tokens: 4096, input_tokens=1234567890",
    '"jsonwebtoken": "^9.0.2"',
    'token = "identifier"',
    "--- PASS: TestParse/http_408 (0.00s)",
    "tool --password-stdin --token --verbose",
    "Use the --password option to log in",
    "Authorization: Bearer $TOKEN",
    "Authorization: `Bearer ${token}`",
    "Authorization: required for every route",
    "Bearer authentication is supported",
    "postgres://user:password@localhost/db",
    "postgres://app:${DB_PASSWORD}@db/app",
    "ssh://git@host:22/repo.git",
    "http://localhost:5173/@vite/client",
    "https://host:8443/npm/pkg@1.2.3",
    "docker run -u 1000:1000 -p 80:80 image",
    "mysql -u root -p app",
    "task-" + noise(30) + " and sk-learn-compatible-estimator-interface",
    'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) {\n  return parsePrivateKeyFromPemText\n}',
    "\n".join(pem(key_lines(), "CERTIFICATE")),
]


@pytest.mark.parametrize("text", READABLE, ids=lambda text: text[:40])
def test_ordinary_text_stays_readable(text):
    assert redacted(text) == text


KEY = key_lines()
MASKS = ["[REDACTED:private-key]"] * len(KEY)


@pytest.mark.parametrize(
    "layout",
    [
        lambda lines: "\n".join(lines),
        lambda lines: "\r\n".join(lines),
        lambda lines: "\n".join(f"+{line}" for line in lines),
        lambda lines: "\n".join(f"-{line}" for line in lines),
        lambda lines: "\n".join(f"{n:6}→{line}" for n, line in enumerate(lines, 1)),
        lambda lines: "\n".join(f"deploy/keys/id_rsa:{n}:{line}" for n, line in enumerate(lines)),
        lambda lines: "\n".join(f"\x1b[32m    {line}\x1b[m" for line in lines),
        lambda lines: " +\n".join(f'  "{line}\\n"' for line in lines),
        lambda lines: '{"private_key": "' + "\\n".join(lines) + '\\n", "id": 1}',
        lambda lines: "\\\\n".join(lines),
        lambda lines: " ".join(lines),
        lambda lines: "\n".join(lines[:5]) + "\n\nThat was the start of the file",
        lambda lines: "The end of the file:\n" + "\n".join(lines[6:]),
        lambda lines: "\n".join([lines[0], "Proc-Type: 4,ENCRYPTED", "", *lines[1:]]),
        lambda lines: "\n".join([*lines[:3], "… 4 lines omitted …", *lines[7:]]),
    ],
)
def test_private_keys_lose_their_body_and_keep_their_layout(layout):
    assert redacted(layout(pem(KEY))) == layout(pem(MASKS))


def test_a_key_without_markers_or_encoded_again_is_masked():
    lines = ["b3BlbnNzaC1" + "rZXktdjE" + noise(51), *KEY[1:]]
    assert redacted("\n".join(lines)) == "\n".join(MASKS)
    assert redacted(base64.b64encode("\n".join(pem(KEY)).encode()).decode()) == MASKS[0]


def test_colour_codes_inside_a_token_are_kept():
    text = "\x1b[31mghp" + "_\x1b[0m" + noise(36) + " ok"
    assert redacted(text) == "\x1b[31m[REDACTED:github-token]\x1b[0m ok"


def test_users_patterns_mask_a_match_or_its_secret_group():
    patterns = (r"ACME-\d{4}", r"^pin (?P<secret>\d+)$", r"z*", "(?i)jörg")
    assert redacted("ACME-1234 JÖRG\npin 77", patterns=patterns) == (
        "[REDACTED:custom] [REDACTED:custom]\npin [REDACTED:custom]"
    )


def test_a_users_pattern_finds_the_end_of_a_windows_line():
    assert redacted("pin 77\r\nnext", patterns=(r"^pin \d+$",)) == "[REDACTED:custom]\r\nnext"


def test_a_pattern_that_toml_gave_a_backspace_is_refused():
    with pytest.raises(AgentsiteError, match="single quotes"):
        redactor(patterns=("\bnightjar\b",))


def test_a_match_over_several_lines_keeps_a_diffs_shape():
    masked = redacted("+<<a\n+b\n+c>> d", patterns=(r"(?s)<<.*>>",))
    assert masked == "+[REDACTED:custom]\n+[REDACTED:custom]\n+[REDACTED:custom] d"


def test_exceptions_match_a_whole_value():
    text = "A_PASSWORD=local-42 B_PASSWORD=local-42x C_PASSWORD=a+b+c123"
    masked = redacted(text, allow=(r"local-\d+", "a+b+c123"))
    assert masked == text.replace("local-42x", "[REDACTED:password]")


@pytest.mark.parametrize("setting", ["patterns", "allow"])
def test_a_bad_pattern_is_named(setting, capfd):
    with pytest.raises(AgentsiteError, match=rf"`\(\?<=a\)b` in redact.{setting}"):
        redactor(**{setting: ("(?<=a)b",)})
    assert capfd.readouterr().err == ""
