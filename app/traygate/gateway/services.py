"""The long-lived parts that every request uses."""

from dataclasses import dataclass, field

from traygate.activity.log import ActivityLog
from traygate.cursor.contact import Contact
from traygate.cursor.picker import Picker
from traygate.gateway.attempts import Policy
from traygate.gateway.bookmarks import Bookmarks
from traygate.gateway.intake import Intake
from traygate.gateway.memory import ReasoningMemory
from traygate.gateway.watchdog import Watchdog
from traygate.providers.library import ModelLibrary
from traygate.providers.outbound import Outbound
from traygate.settings.gateway_key import GatewayKey


@dataclass(frozen=True, kw_only=True)
class Services:
    key: GatewayKey
    library: ModelLibrary
    outbound: Outbound
    memory: ReasoningMemory
    activity: ActivityLog
    picker: Picker
    contact: Contact
    bookmarks: Bookmarks = field(default_factory=Bookmarks)
    intake: Intake = field(default_factory=Intake)
    policy: Policy = field(default_factory=Policy)
    watchdog: Watchdog = field(default_factory=Watchdog)
