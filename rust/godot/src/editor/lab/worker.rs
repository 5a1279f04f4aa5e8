//! Answers the latest question on another thread, so that the editor never waits for a simulation.

use std::thread::{self, JoinHandle};

pub struct Worker<Question, Answer> {
    work: fn(Question) -> Answer,
    latest: Option<Question>,
    /// The latest has not been started on.
    is_waiting: bool,
    running: Option<JoinHandle<Answer>>,
}

impl<Question: Clone + PartialEq + Send + 'static, Answer: Send + 'static>
    Worker<Question, Answer>
{
    pub fn new(work: fn(Question) -> Answer) -> Self {
        Self { work, latest: None, is_waiting: false, running: None }
    }

    /// Asking the same again costs nothing.
    pub fn ask(&mut self, question: Question) {
        if self.latest.as_ref() != Some(&question) {
            self.latest = Some(question);
            self.is_waiting = true;
        }
    }

    /// The next question is answered even if it is the same as the last.
    pub fn forget(&mut self) {
        (self.latest, self.is_waiting) = (None, false);
    }

    /// Each answer once. While a value is being dragged, it may be to a question a moment old.
    pub fn take_answer(&mut self) -> Option<Answer> {
        let answer = self.running.take_if(|it| it.is_finished()).and_then(|it| it.join().ok());
        if self.running.is_none() && std::mem::take(&mut self.is_waiting) {
            let work = self.work;
            self.running =
                self.latest.clone().map(|question| thread::spawn(move || work(question)));
        }
        answer
    }
}

/// No thread may outlive the library.
impl<Question, Answer> Drop for Worker<Question, Answer> {
    fn drop(&mut self) {
        self.running.take().map(JoinHandle::join);
    }
}
