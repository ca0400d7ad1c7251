"""`fanyi up`: every service on one host."""

import fcntl
import logging
import os
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from cli.local_queue import SOCKET_LINK, how_to_repair, server_command
from cli.supervisor import Child, supervise
from worker.logs import start_logging
from worker.settings import Settings, SetupError, load_settings

log = logging.getLogger(__name__)


def up() -> None:
    """Run and supervise the queue, a worker, the trainer and the bot."""

    start_logging("up")
    run_everything(load_settings())


def run_everything(settings: Settings) -> None:
    from bot.token import NO_TOKEN, bot_id

    home, url = settings.fanyi_home, settings.redis_url
    if settings.discord_token:
        bot_id(settings.discord_token.get_secret_value())  # refuses a malformed one early
    with ExitStack() as cleanup:
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            fcntl.flock(
                cleanup.enter_context((home / "up.lock").open("w")), fcntl.LOCK_EX | fcntl.LOCK_NB
            )
        except BlockingIOError:
            raise SetupError(f"`fanyi up` is already running in {home}.") from None
        except OSError as error:
            raise SetupError(f"FANYI_HOME ({home}) can't be written: {error.strerror}.") from None

        children = []
        if not url:
            private = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="fanyi-"))
            socket_path, link = Path(private) / "redis.sock", home / SOCKET_LINK
            children.append(
                Child("queue", server_command(home, socket_path), advice=how_to_repair(home))
            )
            link.unlink(missing_ok=True)
            link.symlink_to(socket_path)
            cleanup.callback(link.unlink, missing_ok=True)
            url = f"unix://{socket_path}"
        if not settings.discord_token:
            log.warning("The queue runs, but not the bot. %s", NO_TOKEN)
        for service in ["worker", "trainer", *(["bot"] if settings.discord_token else [])]:
            # -P: a bot.py or model.py in the current folder must not be taken for ours.
            command = [sys.executable, "-P", "-m", "cli", service]
            children.append(Child(service, command, os.environ | {"REDIS_URL": url}))
        supervise(children)
