"""Tokens that their shape alone gives away.

Lengths are lower bounds, often under the real one: providers lengthen tokens, and logs cut them.
"""

import re
from collections.abc import Iterator

from agentsite.redact.finding import Finding, Search
from agentsite.redact.values import share_of_words

_A = "[A-Za-z0-9]"
_URL64 = "[A-Za-z0-9_-]"
_B64 = "[A-Za-z0-9+/]"
_HEX = "[0-9a-f]"

# The first shape that fits names the kind. Each is valid in both RE2 and `re`.
_SHAPES = (
    ("anthropic-key", rf"sk-ant-{_URL64}{{16,}}"),
    ("openrouter-key", rf"sk-or-v1-{_A}{{20,}}"),
    ("openai-key", rf"sk-(?:proj|svcacct|admin|None)-{_URL64}{{20,}}"),
    ("api-key", rf"sk-(?:[a-z]{{2,8}}-)?{_A}{{20,}}{_URL64}*"),
    ("groq-key", rf"gsk_{_A}{{32,}}"),
    ("xai-key", rf"xai-{_A}{{32,}}"),
    ("perplexity-key", rf"pplx-{_A}{{32,}}"),
    ("replicate-token", rf"r8_{_A}{{32,}}"),
    ("huggingface-token", rf"(?:hf|api_org)_{_A}{{30,}}"),
    ("langsmith-key", rf"lsv2_(?:pt|sk)_{_HEX}{{32}}\w*"),
    ("pinecone-key", r"pcsk_\w{40,}"),
    ("tavily-key", rf"tvly-(?:dev-|prod-)?{_A}{{24,}}"),
    ("nvidia-key", rf"nvapi-{_URL64}{{40,}}"),
    ("github-token", rf"gh[pousr]_{_A}{{20,}}|github_pat_\w{{22,}}"),
    (
        "gitlab-token",
        rf"(?:gl(?:pat|dt|rt|ptt|cbt|ffct|ft|imt|oas|soat|agent)-|GR1348941){_URL64}{{20,}}"
        r"(?:(?:\.[0-9a-z]{2})?\.[0-9a-z]{9})?",
    ),
    ("atlassian-token", r"AT(?:ATT3|CTT3|BB)[\w=-]{28,}|BBDC-[\w+/-]{40,}"),
    ("aws-key", rf"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{{16,}}|ABSK{_B64}{{100,}}=*"),
    ("aws-token", rf"(?:bedrock-api-key-|IQoJb3JpZ2lu|FwoGZXIvYXdz){_B64}{{40,}}=*"),
    ("google-key", rf"AIza{_URL64}{{30,}}|GOCSPX-{_URL64}{{20,}}"),
    ("google-token", rf"ya29\.(?:[a-z]\.)?{_URL64}{{20,}}|1//0{_URL64}{{40,}}"),
    ("azure-secret", r"\dQ~[\w~.-]{31,34}"),
    ("alibaba-key", rf"LTAI{_A}{{16,}}"),
    ("digitalocean-token", rf"do[opr]_v1_{_HEX}{{40,}}"),
    ("heroku-key", rf"HRKU-{_URL64}{{30,}}"),
    ("fly-token", rf"fo1_{_URL64}{{40,}}|fm[12][ar]?_{_B64}{{80,}}=*"),
    ("netlify-token", rf"nf[pcoub]_{_A}{{32,}}"),
    ("vercel-token", rf"vc[pkiar]_{_A}{{32,}}"),
    ("supabase-key", rf"sbp_{_HEX}{{40,}}|sb_secret_{_URL64}{{20,}}"),
    ("planetscale-token", r"pscale_(?:tkn|pw|oauth)_[\w.=-]{29,}[\w=-]"),
    ("databricks-token", rf"dapi{_HEX}{{32,}}(?:-\d)?"),
    ("vault-token", rf"hv[sbr]\.{_URL64}{{24,}}"),
    ("terraform-token", rf"\.atlasv1\.{_URL64}{{40,}}"),
    ("pulumi-token", rf"pul-{_HEX}{{40,}}"),
    ("doppler-token", rf"dp\.(?:pt|sa|ct|scim|audit|st(?:\.[a-z0-9_-]+)?)\.{_A}{{40,}}"),
    ("tailscale-key", rf"tskey-[a-z]+-{_A}+-{_A}{{20,}}"),
    ("1password-token", r"ops_eyJ[\w+/-]{60,}=*|A3-[A-Z0-9]{6}-[A-Z0-9-]{29,30}"),
    ("age-key", r"AGE-SECRET-KEY-1[A-Z0-9]{40,}"),
    ("npm-token", rf"npm_{_A}{{30,}}"),
    ("pypi-token", rf"pypi-AgE{_URL64}{{30,}}"),
    ("rubygems-key", rf"rubygems_{_HEX}{{40,}}"),
    ("docker-token", rf"dckr_(?:pat|oat)_{_URL64}{{20,}}"),
    ("artifactory-key", rf"(?:AKCp|cmVmdGtu){_A}{{50,}}"),
    ("stripe-key", rf"[sr]k_(?:live|test|prod)_{_A}{{10,}}|whsec_{_B64}{{20,}}=*"),
    ("square-token", rf"sq0(?:atp|csp)-{_URL64}{{22,}}"),
    ("shopify-token", r"shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32,}"),
    ("slack-token", r"(?:xoxe\.)?(?:xox[abeoprsc]|xapp)-\d[A-Za-z0-9-]{12,}"),
    ("webhook", r"hooks\.slack\.com/(?:services|workflows|triggers)/[A-Za-z0-9/]{24,}"),
    ("webhook", rf"discord(?:app)?\.com/api/webhooks/\d+/{_URL64}{{30,}}"),
    ("webhook", r"webhook\.office\.com/webhookb2/[\w@/-]{60,}"),
    ("telegram-token", rf":AA{_URL64}{{32,}}"),
    ("twilio-key", rf"SK{_HEX}{{32,}}"),
    ("sendgrid-key", rf"SG\.{_URL64}{{16,}}\.{_URL64}{{16,}}"),
    ("brevo-key", rf"xkeysib-{_HEX}{{64}}-{_A}+"),
    ("mailgun-key", rf"key-{_HEX}{{32}}\b"),
    ("mailchimp-key", r"-us\d\d?\b"),
    ("sentry-token", r"sntry[su]_[\w+/=]{40,}"),
    ("grafana-token", rf"glsa_\w{{32,}}|(?:glc_|eyJrIjoi){_B64}{{32,}}=*"),
    ("newrelic-key", r"NR(?:AK|II|IQ)-[\w-]{25,}"),
    ("postman-key", rf"PMAK-{_HEX}{{24}}-{_HEX}{{30,}}"),
    ("linear-key", rf"lin_(?:api|oauth)_{_A}{{32,}}"),
    ("notion-token", rf"ntn_{_A}{{40,}}|secret_{_A}{{43}}\b"),
    ("figma-token", rf"fig[dp]_{_URL64}{{32,}}"),
    ("airtable-token", rf"pat{_A}{{14}}\.{_HEX}{{64}}"),
    ("cloudflare-token", rf"cf(?:[ua]t|k)_{_A}{{40,}}|v1\.0-{_HEX}{{24}}-{_HEX}{{40,}}"),
    ("openshift-token", rf"sha256~{_URL64}{{40,}}"),
    ("circleci-token", r"CCIPAT_\w{40,}"),
    ("sourcegraph-token", r"sgp_\w{40,}"),
    ("dynatrace-token", rf"dt0[cs]\d\d\.{_A}{{8,}}\.{_A}{{40,}}"),
    ("salesforce-token", rf"00D{_A}{{12}}![\w.]{{60,}}|5Aep861[\w.=]{{60,}}"),
    ("hubspot-token", r"pat-(?:eu|na)\d-[0-9a-f-]{36}"),
    ("facebook-token", rf"EAA[MC]{_A}{{100,}}"),
    ("mapbox-token", rf"sk\.eyJ{_URL64}{{30,}}\.{_URL64}{{20,}}"),
    # Adobe, Apify, Buildkite, Clojars, Contentful, Deno, Duffel, EasyPost, Flutterwave, Frame.io,
    # PostHog, Prefect, ReadMe, Rootly, Scalingo, Shippo, SonarQube and Typeform
    (
        "api-key",
        r"(?:p8e-|apify_api_|bkua_|CLOJARS_|CFPAT-|dd[pw]_|duffel_(?:live|test)_|EZ[AT]K"
        r"|FLWSECK(?:_TEST)?-|fio-u-|phx_|pnu_|rdme_|rootly_|tk-us-|shippo_(?:live|test)_"
        rf"|sq(?:co|[apu])_|tfp_){_URL64}{{32,}}",
    ),
    (
        "jwt",
        rf"eyJ{_URL64}{{8,}}=*\.(?:eyJ{_URL64}{{4,}}|{_URL64}*\.{_URL64}{{8,}})(?:=*\.{_URL64}+)*",
    ),
    # A PEM key encoded once more, as in a kubeconfig.
    (
        "private-key",
        rf"LS0tLS1CRUdJTiB(?:SU0EgUFJJ|QUklWQVRF|FQyBQUklW|PUEVOU1NI|FTkNSWVBU){_B64}{{20,}}=*",
    ),
)

# What must come before these shapes. In the search itself, it would make that five times slower.
_LEADS = {
    "azure-secret": rb"[\w~.]{3}\Z",
    "terraform-token": rb"[A-Za-z0-9]{14}\Z",
    "telegram-token": rb"\d{8,10}\Z",
    "mailchimp-key": rb"[0-9a-f]{32}\Z",
}
_ANY_SHAPE = "|".join(shape for _, shape in _SHAPES)
# A shape of any length at the end of a line, which may be the start of a wrapped token.
_WRAPPED = "(?:{}|(?:eyJ|SG\\.)[\\w.-]*)\r?\n".format(re.sub(r"\{[\d,]+\}", "*", _ANY_SHAPE))
_SEARCH = Search(f"{_ANY_SHAPE}|{_WRAPPED}")
# After a line number or a diff's marker: one run of a token's characters that is no name or key.
_NEXT_LINE = rb"\r?\n(?: *\d+(?:\t|\xe2\x86\x92))?[+ ]*+((?:\.?[\w+/~-])++)(?!=[^\s=]|[:(])"
_NARROWEST_WRAP = 40
# These cannot be the end of a longer word, or turn up by chance inside base64.
_UNMISTAKABLE = re.compile(rb"sk-ant-|sk-proj-|gh[pousr]_\w{36}|github_pat_|[sr]k_live_|xox|:AA")
# Not inside a word, though an escape such as \n or %3D may come before.
_STARTS_WORD = re.compile(rb"(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=\\u00..)")
_FILLER = re.compile(rb"(?i)x{12}|[-_]x{4,}$|your[-_a-z]{0,24}(?:key|token)|(?:key|token)[-_]here")
_WORDS = re.compile(rb"[a-z0-9]{1,8}(?:[-_][a-z]{1,12}\d{0,2})+")


def find_tokens(data: bytes) -> Iterator[Finding]:
    done = 0
    for start, end in _SEARCH.spans(data):
        if start < done:
            continue
        end = start + len(data[start:end].rstrip())
        lines = [(start, end), *_continuations(data, end)]
        done = lines[-1][1]
        token = b"".join(data[first:last] for first, last in lines)
        if _FILLER.search(token) or _WORDS.fullmatch(token):
            continue
        is_apart = _STARTS_WORD.match(data, start) or _UNMISTAKABLE.match(token)
        if not (kind := (is_apart or not token[:1].isalpha()) and _kind(token)):
            continue
        if kind in _LEADS:
            if not (lead := re.compile(_LEADS[kind]).search(data, max(0, start - 32), start)):
                continue
            lines[0] = lead.start(), end
        elif kind == "webhook":  # the host is no secret, and says what this was
            lines[0] = start + token.index(b"/") + 1, end
        part_of = token if len(lines) > 1 else None
        yield from (Finding(first, last, kind, part_of) for first, last in lines)


def _continuations(data: bytes, end: int) -> Iterator[tuple[int, int]]:
    """The rest of a token that a terminal wrapped. Every line but its last is as wide."""
    width = None
    while following := re.compile(_NEXT_LINE).match(data, end):
        own_width = len(data[max(0, end - 1024) : end].rpartition(b"\n")[2])
        if own_width < _NARROWEST_WRAP or own_width != (width or own_width):
            return
        run = following[1]
        if share_of_words(run.decode()) > 0.7 or any(_SEARCH.spans(run)):
            return
        yield following.span(1)
        width, end = own_width, following.end()


def _kind(token: bytes) -> str | None:
    # `re` compiles each shape when it is first needed, which most builds never get to.
    return next((kind for kind, shape in _SHAPES if re.match(shape.encode(), token)), None)
