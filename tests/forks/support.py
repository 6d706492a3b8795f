import json
from functools import cache

from agui_fixture.cases.catalogue import Catalogue
from agui_fixture.cases.forks import App, conversation, forks_of, to_yaml
from agui_fixture.cases.loader import LoadedCase, load_case
from agui_fixture.cases.yamlfile import Document
from agui_fixture.engine import replay

EXPENSES = """
input: Find my taxi receipts
user: [send, {send: Add a lunch}, {send: Submit the report}, approve]
turns:
  - steps:
      - say: Looking for your receipts.
      - call: {name: search_receipts, args: {query: taxi rides, month: 3}, chunks: 4}
      - state: {rows: [{id: a, title: Hotel, amount: 90}], status: searching}
      - result: {content: {receipts: [{id: b, title: Taxi, amount: 12.5}], total: 12.5}}
      - patch:
          - {op: add, path: /rows/-, value: {id: b, title: Taxi, amount: 12.5}}
          - {op: replace, path: /status, value: ready}
      - say: I found one receipt.
  - when: {kind: message}
    steps:
      - say: Adding it now.
      - call: {name: add_expense, args: {title: Lunch, amount: 14}, chunks: 4}
  - when: {kind: tool-result}
    steps:
      - say: The lunch is in.
  - when: {kind: message}
    steps:
      - say: Please check the report.
      - call: {name: submit_report, args: {title: March, total: 116.5}, chunks: 4}
  - when: {kind: tool-result, answer: approved}
    steps:
      - say: The report is on its way.
expect: {page_errors: 0}
"""
APP = App({4: ["Approve", "Edit", "Reject"]}, restores_thread=True, has_free_field=True)


def loaded(text, id="case"):
    return load_case(id, Document(id, text.encode()), catalogue().get)


def reloaded(case, id="case"):
    return loaded(to_yaml(case), id)


@cache
def catalogue():
    return Catalogue()


@cache
def expenses():
    return conversation(loaded(EXPENSES).case)


@cache
def expense_forks():
    return {fork.name: fork for fork in forks_of(expenses(), APP)}


def streams(case):
    """The events of each turn on the main path."""
    return [list(events) for events in replay.turns(LoadedCase("case", case, {}))]


def types(events):
    return [event["type"] for event in events]


def numbered(value, ids=None):
    """A copy with each id replaced by the order in which it first appears, and JSON text by its value."""
    ids = {} if ids is None else ids
    if isinstance(value, list):
        return [numbered(item, ids) for item in value]
    if isinstance(value, dict):
        fields = ((key, value[key]) for key in sorted(value) if key not in ("metadata", "timestamp"))
        return {
            key: ids.setdefault(item, len(ids)) if _is_id(key, item) else numbered(item, ids) for key, item in fields
        }
    try:
        return json.loads(value) if isinstance(value, str) else value
    except ValueError:
        return value


def _is_id(key, value):
    return isinstance(value, str) and (key == "id" or key.endswith("Id"))
