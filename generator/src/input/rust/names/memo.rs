//! Remembers lookups, which can lead back to themselves through globs.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use super::lookup::Found;
use super::{ModuleId, Namespace, Unresolved};
use crate::input::rust::limits::MAX_IMPORT_DEPTH;

pub type Question = (ModuleId, String, Namespace);
pub type Answer = Result<Found, Unresolved>;

#[derive(Default)]
pub struct Memo {
    states: RefCell<HashMap<Question, State>>,
    /// The questions that failed while another was open, in order.
    failures: RefCell<Vec<Question>>,
    depth: Cell<usize>,
}

enum State {
    Open { asked_again: bool },
    Answered(Answer),
}

impl Memo {
    /// A question that leads back to itself fails there. If it then gets an answer by another way, the failures in
    /// between are forgotten, as they may have needed that answer.
    pub fn answer(&self, question: Question, compute: impl FnOnce() -> Answer) -> Answer {
        let cut_off = |(module, name, _): Question| Err(Unresolved::new(module, &name));
        match self.states.borrow_mut().get_mut(&question) {
            Some(State::Answered(answer)) => return answer.clone(),
            Some(State::Open { asked_again }) => {
                *asked_again = true;
                return cut_off(question);
            }
            None if self.depth.get() >= MAX_IMPORT_DEPTH => return cut_off(question),
            None => {}
        }
        self.states.borrow_mut().insert(question.clone(), State::Open { asked_again: false });
        let earlier_failures = self.failures.borrow().len();
        self.depth.update(|depth| depth + 1);
        let answer = compute();
        self.depth.update(|depth| depth - 1);

        let (mut states, mut failures) = (self.states.borrow_mut(), self.failures.borrow_mut());
        let open = states.insert(question.clone(), State::Answered(answer.clone()));
        if answer.is_err() {
            failures.push(question);
        } else if matches!(open, Some(State::Open { asked_again: true })) {
            for failure in failures.drain(earlier_failures..) {
                states.remove(&failure);
            }
        }
        answer
    }
}
