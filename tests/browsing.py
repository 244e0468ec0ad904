"""What browser tests do on any page."""

import csv

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def drawn(page):
    expect(page.locator("figure.chart:not([data-drawn])")).to_have_count(0)


def visit(page, address):
    assert page.goto(address).ok
    drawn(page)


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path()


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
