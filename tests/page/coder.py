"""What a coder does at the page."""

import re
from pathlib import Path

from playwright.sync_api import Page, expect

NOTE = """DISCHARGE DIAGNOSES:
1. Congestive heart failure.
2. Atrial fibrillation.
3. Fabry disease.

PROCEDURE: Thoracentesis.

HOSPITAL COURSE: No evidence of pneumonia."""
DROP = """(files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) {
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    }
    const drop = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
    document.body.dispatchEvent(drop);
}"""
WOULD_WARN = """() => !dispatchEvent(new Event("beforeunload", { cancelable: true }))"""


class Coder:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.text = page.get_by_label("Note text")
        self.note = page.locator("#note")
        self.status = page.locator("#status")
        self.waits = page.locator("#waits")
        self.errors = page.locator("#coding-errors")
        self.final_codes = page.locator("#claim .code")
        self.check = page.locator("#check")
        self.chosen = self.note.locator("mark.chosen")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def row(self, code):
        return self.page.locator(f'#suggestions [data-code="{code}"]')

    def select(self, code):
        self.row(code).locator(".main").click()

    def send(self, text):
        self.text.fill(text)
        self.button("Suggest codes").click()

    def code(self, text=NOTE):
        self.send(text)
        expect(self.note).to_be_visible()

    def choose(self, label, value):
        self.page.get_by_label(label).select_option(value)

    def in_icd10(self, date="2026-03-05"):
        """For a woman of 70, since the DRG needs both."""
        self.choose("Code system", "icd10cm")
        self.page.get_by_label("Seen or discharged").fill(date)
        self.page.get_by_label("Age in years").fill("70")
        self.choose("Sex", "female")

    def add(self, *codes):
        for code in codes:
            self.pick("/", code, f"{code} accepted")

    def edit(self, text=None, age=None):
        self.button("Edit the note").click()
        if age:
            self.page.get_by_label("Age in years").fill(age)
        self.code(text or self.text.input_value())

    def final_row(self, code):
        return self.page.locator(f'#claim [data-code="{code}"]')

    def drop(self, files: dict[str, bytes]):
        self.page.evaluate(DROP, [[name, list(data)] for name, data in files.items()])

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def pick(self, key, words, code):
        """Types without waiting for the results, as a quick typist does."""
        self.press(key)
        self.page.keyboard.type(words)
        self.press("Enter")
        expect(self.status).to_contain_text(code)

    def download(self, folder: Path) -> Path:
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=re.compile("^Download")).click()
        started.value.save_as(path := folder / started.value.suggested_filename)
        return path

    def is_warned_on_leaving(self) -> bool:
        return self.page.evaluate(WOULD_WARN)
