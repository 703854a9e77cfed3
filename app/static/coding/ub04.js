// The values of two fields of the UB-04, the hospital's claim form.

export const POA = {
  Y: "Present on admission",
  N: "Not present on admission",
  U: "The record does not say",
  W: "Clinically undetermined",
};

export const HOME = 1;
export const DISCHARGE_STATUSES = new Map([
  [HOME, "Home"],
  [2, "Another short-term hospital"],
  [3, "Skilled nursing facility"],
  [4, "Custodial or supportive care"],
  [5, "Cancer center or children's hospital"],
  [6, "Home health care"],
  [7, "Left against medical advice"],
  [20, "Died"],
  [21, "Court or law enforcement"],
  [30, "Still a patient"],
  [43, "Federal hospital"],
  [50, "Hospice, at home"],
  [51, "Hospice, in a facility"],
  [61, "Swing bed"],
  [62, "Inpatient rehabilitation"],
  [63, "Long-term care hospital"],
  [64, "Medicaid-only nursing facility"],
  [65, "Psychiatric hospital or unit"],
  [66, "Critical access hospital"],
  [69, "Disaster alternative care site"],
  [70, "Another kind of institution"],
]);
// 81 to 95 are these again, in this order, with a readmission planned.
for (const [place, status] of [1, 2, 3, 4, 5, 6, 21, 43, 61, 62, 63, 64, 65, 66, 70].entries()) {
  DISCHARGE_STATUSES.set(81 + place, `${DISCHARGE_STATUSES.get(status)}, readmission planned`);
}

export const statusCode = (status) => String(status).padStart(2, "0");
