// Model-written notes about no real person.

export const EXAMPLES = [
  {
    title: "Discharge summary",
    setting: "inpatient",
    age: "67",
    sex: "female",
    text: `DISCHARGE DIAGNOSES:
1. Acute on chronic systolic heart failure.
2. Atrial fibrillation, on warfarin.
3. Type 2 diabetes with peripheral neuropathy.
4. Fabry disease.

PROCEDURE: Right thoracentesis.

HOSPITAL COURSE:
She came in with four days of shortness of breath and leg swelling. Her chest film showed fluid on the right and no evidence of pneumonia. We drained 900 mL, and she lost 4 kg on intravenous furosemide. She walked the ward on room air before going home.

FAMILY HISTORY: Her mother had breast cancer.

FOLLOW-UP: Cardiology in one week.`,
  },
  {
    title: "Clinic visit",
    setting: "outpatient",
    age: "54",
    sex: "male",
    text: `CHIEF COMPLAINT: Cough for ten days.

HPI: Dry cough, worse at night. Denies fever and chest pain. Smokes half a pack a day.

EXAM: BP 138/86. Lungs clear.

ASSESSMENT AND PLAN:
1. Cough, possible pneumonia. Chest film today.
2. Hypertension. Continue amlodipine.
3. Hyperlipidemia. Continue atorvastatin.
4. Tobacco dependence. He will try patches.`,
  },
  {
    title: "Operative report",
    setting: "inpatient",
    age: "41",
    sex: "female",
    text: `POSTOPERATIVE DIAGNOSIS: Acute cholecystitis with cholelithiasis.

PROCEDURE: Laparoscopic cholecystectomy with intraoperative cholangiogram.

INDICATIONS: Two days of right upper quadrant pain. She has hypothyroidism, treated with levothyroxine.

FINDINGS: A tense, thick-walled gallbladder that held several stones. Contrast flowed freely into the duodenum.

COMPLICATIONS: None.`,
  },
  {
    title: "Hospital stay",
    setting: "inpatient",
    age: "78",
    sex: "male",
    admitted: "2026-03-01",
    date: "2026-03-05",
    sources: [
      {
        name: "admission",
        body: {
          type: "history_and_physical",
          date: "2026-03-01",
          text: `HPI: Three days of fever and a productive cough. No chest pain.

PAST MEDICAL HISTORY: Chronic kidney disease. Gout.

ASSESSMENT AND PLAN:
1. Pneumonia. Start ceftriaxone.
2. Acute hypoxic respiratory failure. Oxygen at 6 L.
3. Possible pulmonary embolism. CT today.`,
        },
      },
      {
        name: "day 3",
        body: {
          type: "progress",
          date: "2026-03-03",
          text: `ASSESSMENT AND PLAN:
1. Pneumonia, improving.
2. Pulmonary embolism was ruled out.
3. He developed hypokalemia today. Replace potassium.`,
        },
      },
      {
        name: "summary",
        body: {
          type: "discharge_summary",
          date: "2026-03-05",
          text: `DISCHARGE DIAGNOSES:
1. Pneumonia.
2. Acute hypoxic respiratory failure.
3. Hypokalemia.
4. Gout.
5. Chronic kidney disease.

HOSPITAL COURSE: He improved on antibiotics, and was off oxygen by the fourth day. He goes home with his daughter.`,
        },
      },
    ],
  },
];
