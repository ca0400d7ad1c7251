"""Fix, Edit and /memory, through simcord and the real queue."""

import json

import pytest

from bot.storage.expiry import keep_only
from model.text.memory.memory import lookups_of
from tests.support.discord_server import labels, replies, whole_text
from worker.queues.memories import entry_id, row_start

FIXED = "俺稀罕你。"


async def fix(server, reply, text, member=None, **more):
    member = member or server.manager
    box = await server.press(reply, "Fix", member)
    return replies(await member.submit_modal(box, {"text": text, **more}))[-1].content


async def translation(server, text, **options):
    return replies(await server.translate(text=text, **options))[0]


async def test_a_managers_fix_holds_at_once_both_ways_and_only_here(server):
    reply = await translation(server, "Thank you. I love you.")
    thanks = reply.content.removesuffix("我爱你。")
    box = await server.press(reply, "Fix", server.manager)
    assert reply.content in json.dumps(box.modal, ensure_ascii=False)
    await server.manager.submit_modal(box, {"text": thanks + FIXED})
    assert reply.content == thanks + FIXED
    assert await server.manage("memory list") == f"Page 1 of 1. In all: 1\n- I love you. → {FIXED}"
    assert (await translation(server, "i  LOVE you!")).content == "俺稀罕你！"
    assert (await translation(server, FIXED)).content == "I love you."
    assert (await server.user.slash("translate", text="I love you.")).response.content == "我爱你。"


async def test_a_members_fix_waits_for_review_and_forget_removes_it(server):
    assert "waits" in await fix(server, await translation(server, "Hi"), "不对", server.member)
    await server.slash("forget")
    reply = await translation(server, "I love you.")
    other = server.add_member("other")
    await fix(server, reply, "也不对。", other)
    await fix(server, reply, FIXED, other)
    assert (reply.content, (await translation(server, "I love you.")).content) == ("我爱你。",) * 2
    assert "Manage Server" in await server.answer("memory review")
    await server.restart()
    review = (await server.manager.slash(server.channel, "memory review")).response
    assert (review.embeds[0].fields[2].value, review.content[-1]) == ("也不对。", "2")
    await server.press(review, "Reject", server.manager)
    await server.press(review, "Approve", server.manager)
    assert (review.content, reply.content) == ("No correction is waiting.", FIXED)
    assert (await translation(server, "I love you.")).content == FIXED
    assert len(server.env.errors) == 1


async def test_a_named_role_may_fix_and_after_a_restart_gives_the_original(server):
    role = server.guild.create_role("translators")
    await server.manage("memory role", role=role)
    reply = await translation(server, "I love you.")
    await server.restart()
    answer = await fix(server, reply, FIXED, server.add_member("one", role), source="I love you.")
    assert (answer[:10], reply.content) == ("Remembered", FIXED)


@pytest.mark.parametrize("lost", ["<@1>", "https://a.org", "{name}", "||"])
async def test_a_fix_that_loses_something_is_refused_and_given_back(server, lost):
    whole = "<@1> {name} ||好|| https://a.org"
    reply = await translation(server, "Tell <@1> and {name} ||yes|| at https://a.org")
    box = await server.press(reply, "Fix", server.manager)
    refusal, copy = replies(
        await server.manager.submit_modal(box, {"text": whole.replace(lost, "")})
    )
    assert lost in refusal.content.replace("\\", "")
    assert await whole_text(copy) == whole.replace(lost, "")
    assert len(server.env.errors) <= 1


async def test_the_menu_fixes_an_automatic_reply_from_either_message(automatic):
    message = await automatic.member.send(automatic.channel, "I love you.")
    for target, text in [(automatic.public_messages()[0], "不对。"), (message, FIXED)]:
        box = await automatic.manager.context_menu(automatic.channel, "Fix translation", target)
        await automatic.manager.submit_modal(box, {"text": text})
        assert automatic.said() == [text]


async def test_a_new_fix_of_one_sentence_outdoes_an_old_one_of_its_line(server):
    reply = await translation(server, "Thank you. I love you.", private=True)
    await server.manage("memory role", role=server.guild.default_role)
    for text in ["谢了，爱你。", f"多谢。{FIXED}"]:
        await fix(server, reply, text, server.member)
        assert (
            reply.content == (await translation(server, "Thank you. I love you.")).content == text
        )


async def test_edit_changes_what_is_sent_and_remembers_nothing(server):
    reply = await translation(server, "I love you.", private=True)
    await server.member.submit_modal(await server.press(reply, "Edit"), {"text": FIXED})
    sent = replies(await server.press(reply, "Send"))[-1]
    assert (sent.content, "Fix" in labels(sent)) == (f"{server.member.mention}:\n{FIXED}", False)
    assert (await translation(server, "I love you.")).content == "我爱你。"


@pytest.mark.parametrize("kind", ["csv", "tmx"])
async def test_export_and_import_give_the_same_memory(server, kind):
    table = "source,target\n=Hi & <@1>,=嗨<@1>\n俺稀罕你,I love you\n"
    await server.manage("memory import", file=("a.csv", table.encode()))
    listed = await server.manage("memory list")
    (file,) = (
        await server.manager.slash(server.channel, "memory export", format=kind)
    ).response.attachments
    for typed in ("hi", "稀罕"):
        (choice,) = await server.manager.autocomplete(
            server.channel, "memory remove", "sentence", typed
        )
        await server.manage("memory remove", sentence=choice["value"])
    assert (await translation(server, "I love you")).content != "俺稀罕你"
    await server.manage("memory import", file=(file.filename, await file.read()))
    assert await server.manage("memory list") == listed


async def test_a_file_uses_the_memory_and_keeps_an_earlier_translation(server):
    await server.manage("memory import", file=("a.csv", f"I love you.,{FIXED}".encode()))
    source = {"a": "Hello", "b": "I love you.", "c": "Frobnicate the gloaming snarks yeet."}
    old = ("old.json", '{"a": "哈喽", "z": "旧"}'.encode())
    result = await server.slash(
        "bulk", file=("a.json", json.dumps(source).encode()), previous=old, review=True
    )
    await server.tick_until(lambda: result.followups)
    output = json.loads(await whole_text(result.response))
    assert (output["a"], output["b"]) == ("哈喽", FIXED)
    assert "1 kept, 2 new, 1 dropped" in result.response.content
    assert source["c"] in await whole_text(result.followups[0])


async def test_the_memory_and_its_suggestions_go_with_the_servers_data(server, stack):
    await server.manage("memory import", file=("a.csv", f"I love you.,{FIXED}".encode()))
    await fix(server, await translation(server, "Hello"), "哈喽", server.member)
    keep_only(set(), server.env.bot.backend.glossaries)
    keys = stack.redis.keys("fanyi:memory:*") + stack.redis.keys("fanyi:suggestions:*")
    assert [
        0 < stack.redis.ttl(key) <= 30 * 86400 for key in keys if str(server.guild.id) in str(key)
    ] == [True] * 4


def test_the_stored_index_is_that_of_version_1():
    """If this fails, stored memories would no longer be found: migrate them."""
    sentence = "Don’t give <@1> 3 個蘋果, see https://a.org {name}!"
    assert (entry_id(sentence), [row_start(own) for own in lookups_of(sentence)]) == (
        "53ad7ddadc4182aa",
        [("41e099acf683de29", "4ed3554f")],
    )
