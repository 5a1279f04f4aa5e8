//! Doing something now and then, by the clock on the wall.

/// Comes due at most once in each interval of real time, which passes in a paused or slowed game too.
#[derive(Default)]
pub struct Pace(Option<std::time::Instant>);

impl Pace {
    pub fn is_due(&mut self, interval: std::time::Duration) -> bool {
        let is_due = self.0.is_none_or(|last| last.elapsed() >= interval);
        if is_due {
            self.0 = Some(std::time::Instant::now());
        }
        is_due
    }
}
