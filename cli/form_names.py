"""The forms that can be asked for by name. Listing them needs no model."""

FORM_NAMES = {
    "passive": "what is acted on comes first: The window was broken by a child.",
    "active": "who acts comes first: A child broke the window.",
    "question": "a question: Did the bus arrive early?",
    "statement": "a statement: The bus arrived early.",
    "indirect": "a polite, indirect question: Can you tell me where the exit is?",
    "clause-first": "the subordinate clause comes first: If it rains, we will stay inside.",
    "clause-last": "the subordinate clause comes last: We will stay inside if it rains.",
    "compound": "two clauses joined by so, but or and: It was late, so we took a taxi.",
    "phrase-first": "a time, place or comment comes first: After lunch, we went for a walk.",
    "phrase-last": "a time, place or comment comes last: We went for a walk after lunch.",
    "cleft": "one part is stressed: It was Anna who found the key. What I need is a holiday.",
    "speech-first": "who spoke comes first: Police said the driver was not hurt.",
    "speech-last": "who spoke comes last: The driver was not hurt, police said.",
}
