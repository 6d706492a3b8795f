from functools import cache

from agui_fixture.cases.catalogue import Catalogue
from agui_fixture.cases.forks import App, conversation, to_yaml
from agui_fixture.cases.loader import load_case
from agui_fixture.cases.yamlfile import Document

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
