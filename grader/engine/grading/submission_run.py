"""The grading of one submission, exercise by exercise, so that one mistake costs once."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ..checks import Assignment, Check, Exercise
from ..results import ExerciseResult, Fault, Note, Outcome
from ..student import Student
from .exercise_run import ExerciseRun, Verdicts, result, unjudged

FINAL = Outcome.PASSED, Outcome.UNSTARTED, Outcome.ERROR  # Neither a retry nor a diagnosis can add to these.
SLIP_UNDONE = Note("The other checks were judged as if that slip were mended.", code="slip-undone")


class SubmissionRun:
    def __init__(
        self,
        student: Student,
        assignment: Assignment,
        cases: Callable[[Exercise, Check], list[tuple[int, Any]]],
    ) -> None:
        self.student, self.cases, self.assignment = student, cases, assignment
        self.first_tries: dict[str, ExerciseRun] = {}
        self.judged_with: dict[str, tuple[str, ...]] = {}  # The stand-ins of each exercise that was judged.
        self.hanging: set[str] = set()  # Functions that timed out, or that call one which did.
        self.consulted: set[str] = set()  # The exercises whose first tries have been looked at.
        self.asked_in: dict[str, set[Any]] = {}  # What each first try asked of the student.

    def grade(self, exercise: Exercise) -> ExerciseResult:
        if not self._has_stand_ins(hanging := self._hanging(exercise)):
            return _waiting(exercise, hanging)
        best = self._best(exercise)
        if best.outcome is Outcome.REFERRED:
            return best.result
        if best.outcome not in FINAL and (unserved := self._unserved(best)):
            waiting = _waiting(exercise, unserved, best.result)
            return replace(waiting, notes=_meanwhile(best.result)) if self.assignment.template else waiting
        if best.outcome not in FINAL and not best.share and self._is_untouched(exercise):
            return result(exercise, {}, Outcome.UNSTARTED, ())
        faulty = () if best.stand_ins or best.outcome in FINAL else self._faulty(exercise)
        # Repairs and diagnoses make more calls, which another function's mistake must not spoil.
        stand_ins = self.judged_with[exercise.name] = best.stand_ins or faulty
        for repair in exercise.repairs if best.outcome not in FINAL else ():
            best = best.with_repair(repair, stand_ins) or best
            if best.is_doubted:
                return best.result
        notes = [SLIP_UNDONE] * bool(best.repairs)
        if best.stand_ins:
            notes.append(_explain(best.stand_ins, any(map(self._is_faulty, best.stand_ins))))
        explained = best.result if best.outcome in FINAL else best.explained(stand_ins)
        return replace(explained, notes=(*explained.notes, *notes))

    def _best(self, exercise: Exercise) -> ExerciseRun:
        """The student's own code comes first. Then stand-ins replace what is faulty, then all it uses."""
        early = self._try_without_hanging(exercise)
        if early and (
            early.outcome is Outcome.PASSED or (early.outcome is Outcome.TIMED_OUT and not early.share)
        ):
            self.hanging.update(exercise.names)
            return early
        first = self._first_try(exercise)
        if first.is_doubted and (faulty := self._faulty(exercise)) and self._has_stand_ins(faulty):
            return self._try(exercise, faulty, {})  # The cause may be in a function that it calls.
        if first.outcome in FINAL or not self._replaceable(exercise):
            return first
        return self._best_retry(first, early)

    def _try_without_hanging(self, exercise: Exercise) -> ExerciseRun | None:
        """Replaces the functions that are known to hang, which may spare a second wait for them."""
        hanging = self._hanging(exercise)
        return self._try(exercise, hanging, {}) if hanging and exercise.name not in self.first_tries else None

    def _replaceable(self, exercise: Exercise) -> tuple[str, ...]:
        """What it uses that has a stand-in. An adapter serves too, if all that it uses is right."""
        is_adaptable = self.assignment.adapter is not None and not self._faulty(exercise)
        return tuple(name for name in self._used(exercise) if is_adaptable or self._has_stand_ins((name,)))

    def _best_retry(self, first: ExerciseRun, early: ExerciseRun | None) -> ExerciseRun:
        exercise, best = first.exercise, first
        used = self._replaceable(exercise)
        faulty = tuple(filter(self._is_faulty, used))
        settled = self._timings(exercise, first.result, bool(faulty))
        if not faulty:
            settled |= _faults_of_randomness(first)
        for replaced in filter(None, dict.fromkeys([faulty, used])):
            if early and replaced == early.stand_ins and not settled:
                retry = early
            elif best.fails_alike_with(replaced, settled):
                best.declined = {*best.declined, *self.student.declined}
                continue
            else:
                retry = self._try(exercise, replaced, settled)
            best.declined = retry.declined = {*best.declined, *retry.declined}
            if retry.outcome in (Outcome.PASSED, Outcome.ERROR, Outcome.REFERRED):
                return retry
            # On a tie with a faulty function replaced, the retry's faults are this exercise's own.
            if retry.share > best.share or (retry.share == best.share and replaced == faulty):
                best = retry
        return best

    def _timings(self, exercise: Exercise, tried: ExerciseResult, uses_faulty: bool) -> Verdicts:
        """The timed verdicts that a retry keeps, as the time of a stand-in is not the student's."""
        timed = {check.name for check in exercise.checks if check.timed}
        is_blocked = any(each.name in timed and each.outcome is Outcome.BLOCKED for each in tried.checks)
        if uses_faulty and is_blocked:
            kept = (each for each in exercise.checks if each.essential or each.timed)
            checks = tuple(replace(each, essential=False) for each in kept)
            tried = self._try(replace(exercise, checks=checks), (), {}).result
        return {
            check.name: (check.outcome, check.fault)
            for check in tried.checks
            if check.name in timed and (check.outcome is Outcome.PASSED or (check.fault and not uses_faulty))
        }

    def _used(self, exercise: Exercise) -> tuple[str, ...]:
        """The other graded functions that the student's code for the exercise calls, or the course's code."""
        reached = {used for name in exercise.names for used in self.student.written.get(name, ())}
        reached.update(self.first_tries[exercise.name].looked_up if exercise.name in self.first_tries else ())
        return tuple(name for name in exercise.uses if name in reached)

    def _unserved(self, run: ExerciseRun) -> tuple[str, ...]:
        """The faulty functions that it uses, and that no stand-in could replace."""
        served = () if run.exercise.inspects else self.assignment.stand_ins.keys() - run.declined
        return tuple(
            name for name in self._used(run.exercise) if name not in served and self._is_faulty(name)
        )

    def _is_untouched(self, exercise: Exercise) -> bool:
        begun = [name for name in exercise.graded if name in self.student.written]
        return bool(begun) and all(name in self.student.untouched for name in begun)

    def _hanging(self, exercise: Exercise) -> tuple[str, ...]:
        return tuple(name for name in self._used(exercise) if name in self.hanging)

    def _faulty(self, exercise: Exercise) -> tuple[str, ...]:
        return tuple(filter(self._is_faulty, self._used(exercise)))

    def _is_faulty(self, name: str) -> bool:
        owners = (each for each in self.assignment.exercises if name in each.names)
        # The others test a part or an extension, such as one method of a class.
        owner = max(owners, key=lambda each: (not each.extra_credit, each.points))
        return name in self.hanging or self._first_try(owner).outcome is not Outcome.PASSED

    def _has_stand_ins(self, names: tuple[str, ...]) -> bool:
        return all(name in self.assignment.stand_ins for name in names)

    def _first_try(self, exercise: Exercise) -> ExerciseRun:
        self.consulted.add(exercise.name)
        if exercise.name not in self.first_tries:
            asked, self.student.asked = self.student.asked, {*exercise.names}
            self.first_tries[exercise.name] = self._try(exercise, (), {})
            self.asked_in[exercise.name], self.student.asked = self.student.asked, asked
            if self.first_tries[exercise.name].outcome is Outcome.TIMED_OUT:
                self.hanging.update(exercise.names)
        return self.first_tries[exercise.name]

    def _try(self, exercise: Exercise, stand_ins: tuple[str, ...], settled: Verdicts) -> ExerciseRun:
        attempt = ExerciseRun(self.student, exercise, partial(self.cases, exercise), stand_ins)
        attempt.run(settled)
        return attempt


def _faults_of_randomness(run: ExerciseRun) -> Verdicts:
    """A retry keeps these, as stand-ins bring their own randomness, which would hide a fixed seed."""
    random = {check.name for check in run.exercise.checks if check.random}
    return {
        name: (outcome, fault) for name, (outcome, fault) in run.verdicts.items() if name in random and fault
    }


def _waiting(
    exercise: Exercise, faulty: tuple[str, ...], tried: ExerciseResult | None = None
) -> ExerciseResult:
    """Without a stand-in, there is no telling whose mistake a failure is."""
    passed = {check.name for check in tried.checks if check.outcome is Outcome.PASSED} if tried else set()
    message = "It calls {functions:and}, which must pass first."
    fault = Fault(message, code="waits-for", params={"functions": list(faulty)})
    return unjudged(exercise, Outcome.BLOCKED, fault, passed)


def _meanwhile(tried: ExerciseResult) -> tuple[Note, ...]:
    """A course's own exercise may wait at grading too, when there is no later try to learn from."""
    if not tried.faults:
        return ()
    fault = min(tried.faults, key=lambda each: each.diagnosis is None)
    parts = fault.text, fault.place and f"({fault.place})", fault.diagnosis.hint if fault.diagnosis else None
    params = {"fault": " ".join(filter(None, parts))}
    return (Note("This may be its own mistake: {fault}", code="fails-meanwhile", params=params),)


def _explain(replaced: tuple[str, ...], any_faulty: bool) -> Note:
    params = {"functions": list(replaced)}
    if any_faulty:
        message = (
            "Graded with the course's {functions:and} in place of yours, so that a mistake there costs once."
        )
        return Note(message, code="stand-ins-used", params=params)
    message = (
        "It does better on plain, right results of {functions:and} than on yours, so it was graded on those. "
        "No check found a fault in your {functions:and}: look at what this function assumes of it."
    )
    return Note(message, code="functions-do-not-fit", params=params)
