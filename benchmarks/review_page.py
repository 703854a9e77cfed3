"""How long a key takes to show its effect on the review page, in a stay of 20 documents.

python -m benchmarks.review_page [--url RUNNING_SERVICE]
"""

import argparse
import datetime
import random
import shutil
import statistics
from contextlib import ExitStack

from playwright.sync_api import CDPSession, FilePayload, Page, sync_playwright

from benchmarks.service import running_service

_DOCUMENTS, _CODES, _LENGTH = 20, 60, 5000
_PROBLEMS = """
Pneumonia, Gout, Hypothyroidism, Atrial fibrillation, Hyperlipidemia, GERD, Anemia, Osteoporosis,
Glaucoma, Psoriasis, Migraine, Hypokalemia, Obesity, Sleep apnea, Hyponatremia,
Acute kidney injury, Urinary tract infection, Hypertension, Type 2 diabetes, COPD, Epilepsy,
Parkinson's disease, Hypomagnesemia, Hypocalcemia, Thrombocytopenia, Anxiety, Depression, Insomnia,
Constipation, Diverticulosis, Hiatal hernia, Fatty liver, Cholelithiasis, Rheumatoid arthritis,
Fibromyalgia, Sarcoidosis, Vitamin D deficiency, Aortic stenosis, Pulmonary hypertension, Cataract,
Coronary artery disease, Peripheral vascular disease, Restless legs syndrome, Allergic rhinitis,
Overactive bladder, Rosacea, Hemorrhoids, Celiac disease, Multiple sclerosis,
Carpal tunnel syndrome, Raynaud's syndrome, Scoliosis, Tinnitus, Macular degeneration, Oral thrush,
Dehydration, Atelectasis, Pleural effusion, Nicotine dependence, Kidney stone, Barrett's esophagus,
Thyroid nodule, Lymphedema, Essential tremor, Bipolar disorder, Ulcerative colitis,
Myasthenia gravis, Vitiligo, Hypophosphatemia
"""
_FILLER = "She slept {} hours, ate half of her meals and walked in the hall with the nurse."
# From the key press until the frame that shows it has been laid out and painted.
_TIME_KEYS = """() => {
    window.waits = [];
    addEventListener("keydown", ({ key, timeStamp }) => key === "Shift" || requestAnimationFrame(
        () => setTimeout(() => waits.push(performance.now() - timeStamp))), { capture: true });
}"""


def _stay() -> list[FilePayload]:
    problems, chance = [name.strip() for name in _PROBLEMS.split(",")], random.Random(0)
    texts = []
    for day in range(_DOCUMENTS - 1):
        date = datetime.date(2026, 3, 1) + datetime.timedelta(day)
        text = f"PROGRESS NOTE\nDate: {date}\n\nASSESSMENT AND PLAN:"
        while len(text) < _LENGTH:
            text += f"\n{chance.choice(problems)}: continue treatment.\n{_FILLER.format(day)}"
        texts.append(text)
    texts.append("DISCHARGE SUMMARY\n\nDISCHARGE DIAGNOSES:\n" + ".\n".join(problems))
    return [
        FilePayload(name=f"{place}.txt", mimeType="text/plain", buffer=text.encode())
        for place, text in enumerate(texts)
    ]


def _busy_seconds(tools: CDPSession) -> float:
    """The page's own CPU time, which other work on the machine does not add to."""
    metrics = tools.send("Performance.getMetrics")["metrics"]
    return float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))


def _measure(page: Page, name: str, key: str, times: int) -> None:
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    started = _busy_seconds(tools)
    page.evaluate("waits.length = 0")
    for pressed in range(1, times + 1):
        page.keyboard.press(key)
        page.wait_for_function("(count) => waits.length === count", arg=pressed)
    waits = page.evaluate("waits")
    slow = statistics.quantiles(waits, n=20, method="inclusive")[-1]
    cells = (statistics.median(waits), slow, (_busy_seconds(tools) - started) * 1000 / times)
    tools.detach()
    print(f"| {name} | " + " | ".join(f"{cell:.0f} ms" for cell in cells) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url")
    url = parser.parse_args().url
    with ExitStack() as stack:
        url = url or stack.enter_context(running_service()).url
        chromium = stack.enter_context(sync_playwright()).chromium
        browser = chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(url)
        page.get_by_label("Code system").select_option("icd10cm")
        page.get_by_label("Several files are").select_option("stay")
        page.locator("#files").set_input_files(_stay())
        page.locator("#note").wait_for(timeout=120_000)
        page.evaluate(_TIME_KEYS)
        print("| Key | Median | 95th percentile | CPU time |\n|---|---|---|---|")
        _measure(page, "Accept, and go on", "a", _CODES)
        _measure(page, "Previous code", "k", _CODES)
        _measure(page, "Next evidence", "e", _DOCUMENTS)
        _measure(page, "Next document", "]", _DOCUMENTS)
        page.locator("#claim .main").first.click()
        _measure(page, "Move a final code down", "Shift+ArrowDown", _CODES - 1)
        _measure(page, "Previous final code", "k", _CODES - 1)
        _measure(page, "Undo", "u", _DOCUMENTS)
        final, listed = (page.locator(f"#{pane} .row").count() for pane in ("claim", "suggestions"))
        print(f"\n{_DOCUMENTS} documents, {listed} suggestions and {final} final codes.")


if __name__ == "__main__":
    main()
