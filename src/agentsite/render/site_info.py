"""What archive-wide pages know about the build, besides its sessions."""

from msgspec import Struct

from agentsite.curation import Curation
from agentsite.guidance.model import Guidance


class SiteInfo(Struct, frozen=True):
    built_at: float
    demo: bool = False
    # It holds a selection made for other people, so its charts open on all of it.
    shared: bool = False
    curation: Curation = Curation()
    guidance: Guidance = Guidance()
