import shutil
from pathlib import Path

from scripts.demo.stories import demo_files

examples = Path(__file__).parents[2] / "examples"
files = demo_files()
for folder in {name.partition("/")[0] for name in files}:
    shutil.rmtree(examples / folder, ignore_errors=True)
for name, content in files.items():
    (examples / name).parent.mkdir(parents=True, exist_ok=True)
    (examples / name).write_bytes(content)
print(f"Wrote {len(files)} files, {sum(map(len, files.values())):,} bytes")
