// A thought record's columns, and model-written records about no real person.

export const OTHER_COLUMNS = {
  situation: "Situation",
  emotions: "Emotions",
  evidence_for: "Evidence for",
  evidence_against: "Evidence against",
  alternative_thought: "Alternative thought",
  behavior: "Behavior",
};

export const COLUMNS = { text: "Automatic thought", ...OTHER_COLUMNS };

export const isBlank = (record) => Object.values(record).every((text) => !text.trim());

export const isSame = (a, b) => Object.keys(COLUMNS).every((name) => a[name] === b[name]);

export const EXAMPLES = {
  "After a meeting": {
    text: "Nobody spoke after my talk, so they must think I'm useless. I'm going to lose this job.",
    situation: "I presented at the team meeting.",
    alternative_thought: "People often have no questions. I can ask Sam how it came across.",
  },
  "A balanced thought": {
    text: "The exam was hard. I studied what I could, and I can resit it if I need to.",
  },
  "With self-harm wording": {
    text: "I always ruin everything.",
    behavior: "Stayed in bed and thought about ending my life.",
  },
};
