"""Runs one exercise's checks once."""

import traceback
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, cast

from ..checks import Blame, Check, Exercise, Referred, Repair, Wrong
from ..feedback.explanation import teach, way_of_failing
from ..limits import Doubt, GraderError, LimitationError, Stopped, TimedOut, TooCostly
from ..process.python import PythonStudent
from ..process.stuck import place_in
from ..results import (
    LIMITATION_CODE,
    CheckResult,
    Diagnosis,
    ExerciseResult,
    Fault,
    Note,
    Outcome,
    grader_failure,
)
from ..student import Student
from ..watchdog import Allowance, Endless, bounded
from .repairs import RepairedStudent
from .replay import replayed

MAX_STOPS = 2  # Each may have cost a whole time limit, so the remaining checks are not waited out.
ARGUMENTS = "arguments"  # The check against which a changed argument counts, where an exercise has one.
CHANGED = Diagnosis("changes-arguments", "The caller still needs its data as it was. Work on a copy.")
KEEPS_STATE = Diagnosis(
    "keeps-state",
    "On its own this call passes, so an earlier one has left something behind. Look for a list or dict that "
    "is a class attribute, a global variable or a default argument.",
)

Verdicts = dict[str, tuple[Outcome, Fault | None]]  # By check.
Cases = Callable[[Check], list[tuple[int, Any]]]  # Each case, with the seed for the student's randomness.


class ExerciseRun:
    def __init__(
        self,
        student: Student,
        exercise: Exercise,
        cases: Cases,
        stand_ins: tuple[str, ...],
        repairs: tuple[Repair, ...] = (),
    ) -> None:
        self.repairs = repairs
        self.repaired = self._with_repairs(student)  # The student as the checks see it.
        self.slips: Verdicts = {}  # What the repairs cost. These are explained already.
        self.student, self.exercise, self.cases, self.stand_ins = student, exercise, cases, stand_ins
        self.verdicts: Verdicts = {}
        self.otherwise = Outcome.PASSED  # Of the checks that have no verdict.
        self.origins: dict[str, tuple[Check, int, Any]] = {}  # What found each fault that can be replayed.
        self.notes: list[Note] = []
        self.stops = 0
        self.proofs: dict[object, bool] = {}
        self.looked_up: Collection[str] = ()  # As the student has these two, after the checks.
        self.declined: Collection[str] = ()

    @property
    def result(self) -> ExerciseResult:
        return result(self.exercise, self.verdicts | self.slips, self.otherwise, self.notes)

    @property
    def outcome(self) -> Outcome:
        return self.result.outcome

    @property
    def share(self) -> float:
        return self.result.share

    @property
    def is_doubted(self) -> bool:
        return any(note.code == Doubt.CODE for note in self.notes)

    def run(self, settled: Verdicts) -> None:
        """`settled` holds verdicts that an earlier attempt reached, and that need no second look."""
        if not self._begin():
            return
        self.looked_up, self.declined = self.student.looked_up, self.student.declined
        is_blocked = False
        for check in self.exercise.checks:
            if is_blocked or self.stops >= MAX_STOPS:
                self.verdicts.setdefault(check.name, (Outcome.BLOCKED, None))
                continue
            if check.name in settled:
                self.verdicts[check.name] = settled[check.name]
                continue
            try:
                is_blocked = not self._run_check(check) and check.essential
            except Referred as referral:
                fault = self.student.with_evidence(referral.fault)
                self.verdicts = {self.exercise.checks[0].name: (Outcome.REFERRED, fault)}
                self.origins, self.otherwise = {}, Outcome.REFERRED
                message = f"Left for staff, who mark it with an override. {fault.message}"
                self.notes.append(Note(message, True, code="left-for-staff", params=fault.params))
                return
            except Doubt as doubt:
                self._leave_ungraded(check.name, doubt)
                is_blocked = True
            except GraderError as error:
                self.verdicts[check.name], is_blocked = (
                    (Outcome.ERROR, grader_failure(str(error))),
                    check.essential,
                )
            except Exception as error:
                self.verdicts[check.name] = Outcome.ERROR, _crash()
                if isinstance(error, Endless):  # It may have been stopped in the middle of a request.
                    self.student.close()
                    is_blocked = True

    def _with_repairs(self, student: Student) -> Student:
        for repair in self.repairs:
            student = cast(Student, RepairedStudent(student, repair))
        return student

    def _begin(self) -> bool:
        """Whether there is anything to judge."""
        first = self.exercise.checks[0].name
        try:
            self.student.begin_exercise(self.stand_ins)
            self.student.load()
        except Stopped as stop:
            self.verdicts[first], self.otherwise = (Outcome.FAILED, stop_fault(stop)), Outcome.BLOCKED
            try:
                self.student.require_fair(stop_fault(stop))
            except Doubt as doubt:
                self._leave_ungraded(first, doubt)
        except GraderError as error:
            self.verdicts[first], self.otherwise = (
                (Outcome.ERROR, grader_failure(str(error))),
                Outcome.BLOCKED,
            )
        else:
            is_written = not self.student.written.keys().isdisjoint(self.exercise.graded)
            if not (self.exercise.started(self.student) if self.exercise.started else is_written):
                self.otherwise = Outcome.UNSTARTED
                try:  # The sandbox may have failed to load the definition.
                    self.student.require_fair(Fault("It is not started.", code="unstarted"))
                except Doubt as doubt:
                    self.otherwise = Outcome.BLOCKED
                    self._leave_ungraded(first, doubt)
        return self.otherwise is Outcome.PASSED

    def _leave_ungraded(self, check: str, doubt: Doubt) -> None:
        fault = grader_failure(str(doubt))
        if isinstance(doubt, LimitationError):
            fault = self.student.with_evidence(doubt.fault)
        self.verdicts[check], holds = (Outcome.ERROR, fault), fault.code == LIMITATION_CODE
        params = {"why": str(doubt).partition("\n")[0]}
        self.notes.append(Note("{why}", True, code=Doubt.CODE, params=params, holds=holds))

    def fails_alike_with(self, stand_ins: tuple[str, ...], settled: Verdicts) -> bool:
        """Whether each lost check's case gives the same fault with these, so that a retry cannot gain."""
        lost = {
            rule: fault for rule, (outcome, fault) in self.verdicts.items() if outcome is not Outcome.PASSED
        }
        self.student.begin_exercise(stand_ins)
        for rule, fault in lost.items():
            if rule in settled:
                continue
            if fault is None or rule not in self.origins:
                return False
            check, self.student.seed, case = self.origins[rule]
            try:
                again = [(each.identity, each.got, each.place) for each in self._faults(check, case)]
            except Exception:  # The retry will say whose fault it is.
                return False
            if (fault.identity, fault.got, fault.place) not in again:
                return False
        return self.otherwise is Outcome.PASSED

    def with_repair(self, repair: Repair, stand_ins: tuple[str, ...]) -> ExerciseRun | None:
        """Another run, with this slip undone and charged once. None unless that is to the student's gain."""
        lost = {check.name for check in self.result.checks if check.outcome is not Outcome.PASSED}
        if (self.stops or not lost - {*self.slips}) if repair.proof else lost <= {repair.check, *self.slips}:
            return None
        before = ExerciseRun(self.student, self.exercise, self.cases, stand_ins, self.repairs)
        after = ExerciseRun(self.student, self.exercise, self.cases, stand_ins, (*self.repairs, repair))
        self.student.begin_exercise(stand_ins)
        try:
            if repair.proof and (self._holds(repair.proof, before) or not repair.proof(after.repaired)):
                return None
            for check, seed, case in self.origins.values():
                self.student.seed = seed
                if slips := before._faults_undone(after, check, case):
                    break
            else:
                return None
            undone = partial(before._faults_undone, after, check)
            slip = teach(
                before.repaired, undone, case, slips[0], None if repair.diagnosis else self.exercise.explain
            )
        except Exception:  # A repair meets any wrong result, and must never make things worse.
            return None
        timed = {each.name for each in self.exercise.checks if each.timed} - lost
        after.run(dict.fromkeys(timed, (Outcome.PASSED, None)))
        if after.is_doubted:  # In another sandbox, the repair may have won points back.
            return after
        slip = replace(slip, diagnosis=repair.diagnosis or slip.diagnosis)
        after.slips = {repair.check: (Outcome.FAILED, slip)} | self.slips
        is_judged = after.outcome not in (Outcome.ERROR, Outcome.REFERRED)
        # On a tie the slip only moves to its own check. A repair that trades one fault for another is none.
        is_gain = (after.share, -after._failures) > (self.share, -self._failures)
        return after if is_judged and after.share and is_gain else None

    def _holds(self, proof: Callable[[Student], bool], run: ExerciseRun) -> bool:
        """Many repairs share a proof, which need not be tried without them each time."""
        if (key := (proof, run.stand_ins)) not in self.proofs:
            self.proofs[key] = proof(run.repaired)
        return self.proofs[key]

    @property
    def _failures(self) -> int:
        """The checks that it loses, apart from those that slips cost."""
        return sum(outcome is not Outcome.PASSED for outcome, _ in self.verdicts.values())

    def _faults_undone(self, repaired: ExerciseRun, check: Check, case: Any) -> list[Fault]:
        """This case's faults that the repair takes away."""
        left = [way_of_failing(fault) for fault in repaired._faults(check, case)]
        faults = [self.student.with_evidence(fault) for fault in self._faults(check, case)]
        return [fault for fault in faults if way_of_failing(fault) not in left]

    def explained(self, stand_ins: tuple[str, ...]) -> ExerciseResult:
        """The result, with its faults shrunk and diagnosed. No verdict changes, unless that never ends."""
        self.student.begin_exercise(stand_ins)
        for rule, (check, seed, case) in self.origins.items():
            outcome, fault = self.verdicts[rule]
            try:
                if fault and outcome is Outcome.FAILED and rule not in self.slips:
                    self.student.seed, faults_of = seed, partial(self._faults, check)
                    explain = None if fault.diagnosis is CHANGED else self.exercise.explain
                    # A fault that the stand-ins take away is not what the rules' probes would find.
                    if stand_ins != self.stand_ins and way_of_failing(fault) not in map(
                        way_of_failing, faults_of(case)
                    ):
                        continue
                    if not (explain or fault.diagnosis) and self._passes_afresh(check, case):
                        self.verdicts[rule] = outcome, replace(fault, diagnosis=KEEPS_STATE)
                        continue
                    self.verdicts[rule] = (
                        outcome,
                        bounded(teach, self.repaired, faults_of, case, fault, explain),
                    )
            except Endless:
                self.verdicts[rule] = Outcome.ERROR, _crash()
                break
            except Exception as error:
                warnings.warn(f"No diagnosis for {self.exercise.name}: {error!r}", stacklevel=1)
        return self.result

    def _passes_afresh(self, check: Check, case: Any) -> bool:
        """Whether the case fails only after other calls."""
        if check.timed or check.random or not self.exercise.names:
            return False
        with suppress(Stopped):
            self.student.reset()
            return not any(self._faults(check, case))
        return False

    def _faults(self, check: Check, case: Any) -> Iterator[Fault]:
        for outcome, fault in self._judge(check, case):
            if outcome is Outcome.TIMED_OUT or not self.student.is_running:
                raise Stopped(fault.code)
            yield fault

    def _run_check(self, check: Check) -> bool:
        """Judges cases until the check is lost, and says whether any of them kept its rule."""
        cases, any_kept = self.cases(check), False
        excuses = len(cases) // 2  # A crash that has cost once may hide some cases of a check, but not most.
        for number, (seed, case) in enumerate(cases):
            if check.name in self.verdicts and (any_kept or self.stops or not check.essential):
                break
            self.student.seed, is_kept = seed, True
            for outcome, fault in self._judge(check, case, number):
                is_excusable = excuses and not check.essential and outcome is Outcome.FAILED
                if is_excusable and self._is_known_crash(fault):
                    excuses -= 1
                elif self._charge(check, case, outcome, fault) == check.name:
                    is_kept = False
            any_kept |= is_kept
        return any_kept

    def _is_known_crash(self, fault: Fault) -> bool:
        known = [(other.identity, other.place) for _, other in self.verdicts.values() if other]
        return fault.place is not None and (fault.identity, fault.place) in known

    def _charge(self, check: Check, case: Any, outcome: Outcome, fault: Fault) -> str:
        """Counts a fault against one rule, and names it."""
        rules = [name for name in fault.unless if name in self.verdicts]
        rules += [each.name for each in self.exercise.checks if each.name == fault.rule]
        rule = rules[0] if rules else check.name
        if rule not in self.verdicts:
            self.student.require_fair(fault)
            self.verdicts[rule] = outcome, self.student.with_evidence(fault)
            if self.student.is_running:
                self.origins[rule] = check, self.student.seed, case
        return rule

    @cached_property
    def _blame(self) -> Blame:
        assert self.exercise.survey
        seed, cases = (
            self.student.seed,
            [each for check in self.exercise.checks for each in self.cases(check)],
        )
        try:
            return bounded(self.exercise.survey, self.repaired, cases)
        finally:
            self.student.seed = seed

    def _findings(self, check: Check, case: Any, number: int | None) -> Iterable[Fault | Note]:
        def judge(student: Student) -> Iterable[Fault | Note]:
            return Allowance().each(check.judge, self._with_repairs(student), student.fit(case))

        if number is None or not (check.pure and isinstance(self.student, PythonStudent)):
            return judge(self.student)
        return replayed((self.exercise.name, check.name, number, self.repairs), self.student, judge)

    def _judge(self, check: Check, case: Any, number: int | None = None) -> Iterator[tuple[Outcome, Fault]]:
        """`number` is the case's place among those that the check drew, if it is one of them."""
        student = self.student
        student.begin_case()
        try:
            for finding in self._findings(check, case, number):
                if isinstance(finding, Fault):
                    yield Outcome.FAILED, self._blame(case, finding) if self.exercise.survey else finding
                elif not isinstance(finding, Note):  # Or a mistaken judge would pass wrong work.
                    raise TypeError(f"A judge must yield a Fault or a Note, not a {type(finding).__name__}.")
                elif finding not in self.notes:
                    self.notes.append(finding)
        except Wrong as wrong:
            yield Outcome.FAILED, wrong.fault
        except TimedOut as stop:
            self.stops += not isinstance(stop, TooCostly)
            yield Outcome.TIMED_OUT, stop_fault(stop, place_in(stop.stack, student.submission.files))
        except Stopped as stop:
            self.stops += 1
            yield Outcome.FAILED, stop_fault(stop)
        if student.changed:
            message, params = "It changed its argument number {number}.", {"number": student.changed[0] + 1}
            yield (
                Outcome.FAILED,
                Fault(message, ARGUMENTS, code="changed-argument", params=params, diagnosis=CHANGED),
            )


def _crash() -> Fault:
    return grader_failure(f"The grader failed. This is no fault of the submission.\n{traceback.format_exc()}")


def stop_fault(stop: Stopped, place: str | None = None) -> Fault:
    code = "timed-out" if isinstance(stop, TimedOut) else "stopped"
    return Fault("It {detail}.", code=code, params={"detail": str(stop)}, place=place)


def unjudged(
    exercise: Exercise,
    outcome: Outcome,
    fault: Fault,
    passed: Collection[str] = (),
    notes: Sequence[Note] = (),
) -> ExerciseResult:
    """The first check that has not passed carries the fault, and those after it are blocked."""
    verdicts: Verdicts = dict.fromkeys(passed, (Outcome.PASSED, None))
    verdicts[next(check.name for check in exercise.checks if check.name not in passed)] = outcome, fault
    return result(exercise, verdicts, Outcome.BLOCKED, notes)


def result(
    exercise: Exercise, verdicts: Verdicts, otherwise: Outcome, notes: Sequence[Note]
) -> ExerciseResult:
    checks = []
    for check in exercise.checks:
        outcome, fault = verdicts.get(check.name, (otherwise, None))
        checks.append(
            CheckResult(check.name, check.title, outcome, check.weight, fault, central=check.central)
        )
    name, title, file = exercise.name, exercise.title, exercise.file
    return ExerciseResult(
        name, title, file, exercise.points, exercise.extra_credit, tuple(checks), tuple(notes)
    )
