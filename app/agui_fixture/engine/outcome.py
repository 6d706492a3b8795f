"""What the checks of one play have found so far."""

from dataclasses import dataclass, field

from agui_fixture.model.findings import Finding


@dataclass
class Outcome:
    faults: list[Finding] = field(default_factory=list)  # No later evidence can mend these.
    shortfalls: list[Finding] = field(default_factory=list)  # These become faults once the trial is closed.
    gaps: list[Finding] = field(default_factory=list)  # A pass needs this evidence, and lacks it.
    notes: list[str] = field(default_factory=list)

    def __add__(self, other: "Outcome") -> "Outcome":
        return Outcome(
            self.faults + other.faults,
            self.shortfalls + other.shortfalls,
            self.gaps + other.gaps,
            self.notes + other.notes,
        )
