import csv
import json

import pytest
from playwright.sync_api import expect

from ..report.browser import browser, page  # noqa: F401
from ..report.made_up import MARKUP

SPEECH = "We will defend the workers against these cruel cuts, and tax the rich."


@pytest.fixture
def form(page, server):  # noqa: F811
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(server)
    yield page
    assert all(url.startswith((server, f"blob:{server}")) for url in requests)


def submit(form):
    form.get_by_role("button", name="Analyse").click()
    form.locator("#results:visible, #error:visible").wait_for()
    return form.frame_locator("#report")


def download(form, name):
    with form.expect_download() as started:
        form.get_by_role("link", name=name).click()
    return started.value.path().read_bytes()


def choose(form, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    form.locator("#files").set_input_files(file)


def test_a_pasted_text_and_a_dropped_file_stay_text(form):
    text = f"🙂 {MARKUP}\n\n{SPEECH}"
    name = "<img src=x onerror=alert(1)>"
    form.locator("#text").fill(text)
    dropped = form.evaluate_handle(
        """([name, text]) => {
            const data = new DataTransfer();
            data.items.add(new File([text], name));
            return data;
        }""",
        [f"{name}.txt", SPEECH],
    )
    form.locator("#drop").dispatch_event("drop", {"dataTransfer": dropped})
    expect(form.locator("#chosen")).to_contain_text(name)
    report = submit(form)
    report.locator("#list.paged").wait_for()
    assert report.locator(".text h3").all_inner_texts() == ["Pasted text", name]
    assert report.locator(".body").all_text_contents() == [text, SPEECH]
    assert form.locator("img").count() == report.locator("img").count() == 0
    report.locator("#search").fill("🙂")
    expect(report.locator(".text:visible")).to_have_count(1)
    assert [result["id"] for result in json.loads(download(form, "JSON"))] == ["Pasted text", name]
    assert b"suggestions to check" in download(form, "Save report")


def test_a_table_is_put_right_grouped_and_downloaded(form, analyze, tmp_path):
    path = tmp_path / "table.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = [[party, f"=1+1 {SPEECH}", SPEECH] for party in ("Harbour", "Harbour", "Orchard")]
        csv.writer(file).writerows([["party", "said", "answered"], *rows])
    choose(form, path.name, path.read_bytes())
    submit(form)
    expect(form.locator("#error")).to_contain_text("--text-column")

    form.get_by_label("Text column").fill("said")
    form.get_by_label("Group by").fill("party")
    report = submit(form)
    report.locator("#list.paged").wait_for()
    report.get_by_role("link", name="The groups").click()
    report.locator("#groups").get_by_role("button", name="Harbour").click()
    expect(report.locator(".text:visible")).to_have_count(2)
    table = download(form, "CSV")
    assert table == analyze(path, "--text-column", "said", "--explain", ending=".csv")
    assert b"'=1+1" in table


def test_the_page_says_what_is_wrong(form):
    submit(form)
    expect(form.locator("#error")).to_have_text("Paste a text or choose a file.")
    choose(form, "big.txt", b"x" * 1_000_001)
    submit(form)
    expect(form.locator("#error")).to_contain_text("limit of 1 MB")
    form.get_by_role("button", name="remove").click()
    choose(form, "<b>.txt", bytes(range(256)))
    submit(form)
    expect(form.locator("#error")).to_contain_text("<b>.txt")
