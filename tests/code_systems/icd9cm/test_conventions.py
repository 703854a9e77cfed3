"""Notes through the shipped model: the codes that each must get, and the prefixes it must not."""

import pytest

INPATIENT = {
    "hedged": ("Discharge diagnosis: probable acute pancreatitis.", "577.0", ""),
    "excluded": ("Possible appendicitis. Later, appendicitis was ruled out.", "", "540 541"),
    "explained symptom": ("Cough and fever. Pneumonia.", "486", "786.2 780.6"),
    "not terrorism": ("Cholera with dehydration.", "001.9", "E979"),
    "war": ("Open wound of thigh from shrapnel during war operations.", "E991.9", ""),
    "test result": ("Diagnosis: gout.\nLabs: mild hyponatremia.", "274.9", "276"),
    "combination": ("Gallstones. Acute cholecystitis.", "574.00", "574.2 575"),
    "acute and chronic": ("Acute on chronic pancreatitis.", "577.0 577.1", ""),
    "most specific": ("Anemia. Work-up shows iron deficiency anemia.", "280.9", "285"),
    "manifestation": ("Diabetic gastroparesis.", "250.60 536.3", "250.0"),
    "organism": ("UTI due to Klebsiella.", "599.0 041.3", ""),
    "hypertension, kidney": ("HTN. ESRD.", "403.91 585.6", "401"),
    "hypertension, acute kidney": ("HTN. Acute kidney injury.", "401.9 584.9", "403"),
    "hypertension, heart": ("Hypertension. CHF.", "401.9 428.0", "402"),
    "hypertensive heart": (
        "CHF due to hypertension. CKD stage 3.",
        "404.91 428.0 585.3",
        "401 402 403",
    ),
    "diabetes on insulin": ("Diabetes, on insulin.", "250.00 V58.67", "250.01"),
    "diabetes digits": ("Type 1 diabetes, uncontrolled.", "250.03", "250.00 250.01"),
    "sepsis": ("E. coli sepsis.", "038.42 995.91", "038.9 995.92"),
    "septic shock": ("Septic shock.", "038.9 995.92 785.52", "995.91"),
    "urosepsis": ("Urosepsis.", "599.0", "038 995"),
    "personal history": ("History of colon cancer.", "V10.05", "153"),
    "chronic history": ("History of hypertension, on lisinopril.", "401.9", "V12"),
    "status": ("CAD s/p CABG, on warfarin.", "V45.81 V58.61", "36."),
    "metastases": (
        "Colon cancer metastatic to the liver and lung.",
        "153.9 197.7 197.0",
        "155 162",
    ),
    "chemotherapy": ("Admitted for chemotherapy for ovarian cancer.", "V58.11 183.0", ""),
    "antepartum": ("At 31 weeks with mild preeclampsia.", "642.43", "V27 642.41"),
    "delivery": ("Mild preeclampsia. Delivered a healthy girl.", "642.41 V27.0", "650 V30"),
    "normal delivery": ("Normal spontaneous vaginal delivery at term.", "650 V27.0", "V30"),
    "newborn": ("Term newborn, born by cesarean. Jaundice.", "V30.01 774.6", "782 V27 74."),
    "cesarean": ("Repeat cesarean delivery at 39 weeks.", "654.21 V27.0 74.1", "650"),
    "shorthand": ("h/o HTN p/w NSTEMI.", "401.9 410.71", "412"),
    "lobe": ("Right lower lobe opacity consistent with pneumonia.", "486", "481"),
    "allergy": ("Allergies: penicillin (rash), sulfa. Dx: gout.", "274.9", "E9"),
    "listed allergy": ("Dx: gout.\n\nAllergies:\n- Penicillin (hives)", "274.9 V14.0", "708 995"),
    "no allergy": ("Dx: gout.\n\nAllergies: none known.", "274.9", "V14 V15.0 995 477"),
    "slashed shorthand": ("Two days of n/v/d.", "787.01 787.91", ""),
    "shortened word": ("Gout. No lung disease, esp. asthma.", "274.9", "493"),
    "added letter": ("Dx: anemmia.", "285.9", ""),
    "two subjects": ("Her mother had a stroke and she has asthma.", "493.90", "V17.5"),
    "dotted rhythm": ("A. fib with RVR.", "427.31", ""),
    "bare name": ("Uncontrolled DM.", "250.02", ""),
    "answer in brackets": ("Acute renal failure (POA: No)", "584.9", ""),
    "month": ("Gout. Seen Apr 3.", "274.9", "48."),
    "adverse effect": ("Angioedema due to lisinopril.", "995.1 E942.6", "97"),
    "drug's whole name": ("Bradycardia due to calcium channel blocker.", "E942.6", "E944"),
    "abbreviated drug": ("Angioedema due to ACE inhibitor.", "995.1 E942.6", "E941"),
    "piece of an abbreviation": ("Cough secondary to ACE.", "786.2", "E941"),
    "named in a coder's mark": ("Necrotizing enterocolitis in a newborn.", "777.50", ""),
    "poisoning": ("Intentional acetaminophen overdose.", "965.4 E950.0", "E935 E850"),
    "complication": ("Pneumothorax caused by lung biopsy.", "512.1", "512.8"),
    "no complication": ("Atrial fibrillation. Hip replacement.", "427.31", "997"),
    "late effect": ("Old stroke with residual aphasia.", "438.11", "434 784.3"),
    "cause alone": ("Fell from a ladder.", "", "E"),
    "closed by default": ("Fracture of the patella.", "822.0", "822.1"),
    "open": ("Open fracture of the patella.", "822.1", "822.0"),
    "sides": ("Left lower quadrant abdominal pain.", "789.04", "789.03"),
    "infarction": ("NSTEMI.", "410.71", "412"),
    "old infarction": ("Myocardial infarction six years ago.", "412", "410"),
    "approach": ("Exploratory laparotomy and splenectomy.", "41.5", "54.1"),
    "converted": ("Lap cholecystectomy converted to open.", "51.22 V64.41", "51.23"),
    "ventilation": ("On mechanical ventilation for six days.", "96.72", "96.71"),
    "body mass": ("Obesity, BMI 33.4.", "278.00 V85.33", ""),
}
OUTPATIENT = {
    "hedged": ("Chest pain, rule out angina.", "786.50", "413 411"),
    "aftercare": ("Aftercare for healing hip fracture.", "V54.13", "820"),
    "injury with cause": ("Fell from a ladder and sprained her ankle.", "845.00 E881.0", ""),
    "by sex": ("He has breast cancer.", "175.9", "174"),
}
CASES = [
    pytest.param(setting, *case, id=f"{setting}: {name}")
    for setting, cases in (("inpatient", INPATIENT), ("outpatient", OUTPATIENT))
    for name, case in cases.items()
]


@pytest.mark.parametrize(("setting", "text", "right", "wrong"), CASES)
def test_convention(recommended, setting, text, right, wrong):
    codes = recommended(text, setting=setting)
    assert codes >= set(right.split())
    assert not [code for code in codes if code.startswith(tuple(wrong.split()))]


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("Pneumonia with sepsis.", ["038.9"]),
        ("Diabetic gastroparesis.", ["250.60", "536.3"]),
        ("Coma after intentional acetaminophen overdose.", ["965.4", "780.01", "E950.0"]),
        ("Ovarian cancer. Admitted for chemotherapy.", ["V58.11", "183.0"]),
        ("Came with diverticulitis. Sepsis arose during the stay.", ["562.11"]),
        ("Cerebral toxoplasmosis. AIDS.", ["042"]),
        ("Family history of breast cancer. Gout.", ["274.9"]),
        ("PMH: asthma.\nFinal diagnosis: acute pancreatitis.", ["577.0"]),
    ],
)
def test_claim_order(coder, text, order):
    sequence = coder.code(text).sequence
    assert [sequence.principal, *sequence.secondary][: len(order)] == order


def test_a_rule_says_what_it_did(coder):
    codes = {s.code: s for s in coder.code("HTN. CKD stage 3. Cough. Pneumonia.").frequent}
    assert "chronic kidney disease" in codes["403.90"].rule
    assert not codes["786.2"].recommended
    assert "486" in codes["786.2"].rule
    assert codes["486"].rule is None
