"""Histories as untidy as clients may send them, and models that differ in what they accept."""

from hypothesis import strategies as st

from tests.support.callers.dialogue import IMAGE, PAPER, Media, Result, Turn, user
from tests.support.mocks.script import Call

TARGETS = [
    ("responses", None, "gpt-5.6-sol"),
    ("chat", None, "house-model"),
    ("chat", "deepseek", "deepseek-v4-pro"),
    ("chat", "mistral", "mistral-large"),
    ("chat", "lmstudio", "qwen3-8b"),
    ("messages", None, "claude-opus-4-8"),
    ("messages", None, "claude-haiku-4-5"),
    ("gemini", None, "gemini-3.1-pro-preview"),
    ("gemini", None, "gemini-2.5-pro"),
]
texts = st.sampled_from(["", " \n", "word", "two words ", '{"$ref": "#/a"}'])
media = st.sampled_from([IMAGE, PAPER, Media("image/bmp", "AAAA"), Media("image/jpg", "/9j/")])
calls = st.builds(
    Call,
    st.sampled_from(["ls", "mcp.read", "retired"]),
    st.sampled_from([{}, {"path": "."}]),
    st.sampled_from(["call_1", "call_2", "tools.ls:3", "x" * 90, ""]),
)


def turns(role, parts, most=3):
    return st.builds(Turn, st.just(role), st.lists(parts, min_size=1, max_size=most).map(tuple))


entries = (
    turns("user", texts | media)
    | turns("assistant", texts | calls)
    | turns("tool", st.builds(Result, calls, st.lists(texts | media, max_size=2).map(tuple)))
    | turns("system", texts, 1)
    | turns("developer", texts, 1)
)
histories = st.lists(entries, max_size=7).flatmap(
    lambda chosen: st.permutations([*chosen, user("needle")])
)
