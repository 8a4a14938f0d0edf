"""What archive-wide pages know about the build, besides its sessions."""

from collections.abc import Sequence

from msgspec import Struct

from agentsite.curation import Curation


class SiteInfo(Struct, frozen=True):
    built_at: float
    demo: bool = False
    # Where logs were looked for, shown only when there are none.
    looked_in: Sequence[str] = ()
    curation: Curation = Curation()
