"""The `fanyi` command, run as a process."""

import json
import subprocess
import sys

import pytest

from benchmarks.cluster import FANYI
from tests.support.services import BOT_ID, TOKEN


def test_translate_needs_no_server_and_ignores_look_alike_modules(host):
    for name in ("bot", "cli", "model", "worker"):
        (host.folder / f"{name}.py").write_text("raise SystemExit('wrong module')")
    done = host.run("translate", "I love you.")
    assert (done.returncode, done.stdout, done.stderr) == (0, "我爱你。\n", "")


def test_output_is_utf_8_in_any_locale(stack):
    done = stack.run("translate", "I love you.", REDIS_URL=stack.url, PYTHONIOENCODING="ascii")
    assert done.stdout == "我爱你。\n"


def test_stdin_gives_one_line_for_each_line(stack):
    lines = "\ufeffI love you.\r\n\n我爱你。\nПривет\u2028мир\nI love you."
    done = stack.run("translate", stdin=lines.encode(), REDIS_URL=stack.url)
    assert done.stdout == "我爱你。\n\nI love you.\nПривет\u2028мир\n我爱你。\n"
    assert done.stderr == "Line 4: Left as it is: Fanyi reads only English and Chinese.\n"


def test_a_pipe_is_answered_line_by_line(stack):
    environment = stack.environment | {"REDIS_URL": stack.url}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([FANYI, "translate"], env=environment, cwd=stack.folder, **pipes) as pipe:
        pipe.stdin.write(b"I love you.\n")
        assert pipe.stdout.readline().decode() == "我爱你。\n"


def test_json_glossary_script_and_pinyin(stack, tmp_path):
    (tmp_path / "terms.csv").write_text("source,target\ndragon,末影龙\n")
    options = ["--json", "--pinyin", "--to", "zh-hant", "--glossary", tmp_path / "terms.csv"]
    record = json.loads(
        stack.run("translate", "I love dragons.", *options, REDIS_URL=stack.url).stdout
    )
    assert "末影龍" in record.pop("text")
    assert "mò yǐng lóng" in record.pop("pinyin")
    assert 0 < record.pop("confidence") <= 1
    assert record == {
        "to": "zh-Hant",
        "doubtful": False,
        "doubtful_sentences": [],
        "unchanged": None,
    }


@pytest.mark.parametrize(
    ("bad_line", "message"),
    [(b"caf\xe9\n", "line 2: this is not UTF-8"), (b"a" * 300_000, "Line 2 has over 50,000")],
    ids=["encoding", "length"],
)
def test_lines_before_a_bad_one_are_not_lost(stack, bad_line, message):
    done = stack.run("translate", stdin=b"I love you.\n" + bad_line, REDIS_URL=stack.url)
    assert (done.returncode, done.stdout) == (1, "我爱你。\n")
    assert message in done.stderr


@pytest.mark.parametrize(
    ("arguments", "environment", "message"),
    [
        (["translate", "Hi", "--model", "nowhere"], {}, "no such folder"),
        (["translate", "Hi", "--glossary", "nowhere"], {}, "can't be read"),
        (["translate", "a" * 50_001], {}, "50,000 at most"),
        (["translate", b"caf\xe9"], {}, "not UTF-8"),
        (["translate", "Hi"], {"FANYI_THREADS": "many"}, "FANYI_THREADS is not valid"),
        (["translate", "Hi"], {"REDIS_URL": "localhost"}, "REDIS_URL is not valid"),
        (["evaluate", "nowhere"], {}, "can't be read"),
        (["worker"], {}, "set REDIS_URL"),
        (["up"], {"DISCORD_TOKEN": "oops"}, "not a valid bot token"),
    ],
)
def test_a_failure_is_one_sentence(host, arguments, environment, message):
    done = host.run(*arguments, **environment)
    assert done.returncode
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert message in done.stderr


def test_a_bot_with_no_token_or_a_revoked_one_says_what_to_do(host):
    for token, problem in [("", "not set"), (TOKEN.replace(".up", ".revoked"), "not a valid")]:
        done = host.run("bot", DISCORD_TOKEN=token, REDIS_URL=host.url)
        assert done.returncode == 78
        assert done.stderr.splitlines()[-1].startswith(f"DISCORD_TOKEN is {problem}")
        assert "Traceback" not in done.stderr


def test_evaluate_scores_only_the_share_asked_for(host, translate):
    held_out = "Tom is my friend number 16."
    lines = [f"{held_out}\t{translate(held_out).text}\tCC-BY", "Hello.\t完全不对", "no tab"]
    (host.folder / "pairs.txt").write_text("\n".join(lines))
    done = host.run("evaluate", "pairs.txt", "--split", "test", "--json")
    assert json.loads(done.stdout) == {"to": "zh", "lines": 1, "bleu": 100, "chrf": 100}
    assert done.stderr == "Lines skipped as not pairs: 1 (3).\n"


def test_doctor_passes_a_healthy_setup(stack):
    trainer, environment = (
        stack.start_service("trainer"),
        {"REDIS_URL": stack.url, "DISCORD_TOKEN": TOKEN},
    )
    done = stack.run("doctor", **environment)
    trainer.terminate()
    assert (
        "Message Content Intent"
        in stack.run("doctor", FANYI_READ_MESSAGES="true", **environment).stdout
    )
    assert [line[:2] for line in done.stdout.splitlines()] == ["ok"] * 5
    assert done.returncode == 0
    assert f"client_id={BOT_ID}" in done.stdout


def test_doctor_says_what_to_do(host):
    host.start_redis()
    done = host.run("doctor", REDIS_URL=host.url, FANYI_MODEL="nowhere")
    assert done.returncode == 1
    assert [line[:2] for line in done.stdout.splitlines()] == ["FA", "ok", "FA", "FA", "FA"]
    assert "`fanyi worker`" in done.stdout
    assert "discord.com/developers" in done.stdout


def test_neither_help_nor_the_bot_loads_paddle():
    code = "import sys, cli.app, bot.service\n"
    code += "sys.exit('paddle' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
