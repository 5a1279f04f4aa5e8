//! How times and states are given in reports on recordings.

use wary_core::brain::State;

/// Minutes and seconds, as "1:07.3".
pub fn clock(seconds: f64) -> String {
    let tenths = (seconds * 10.0).round() as u64;
    format!("{}:{:02}.{}", tenths / 600, tenths % 600 / 10, tenths % 10)
}

pub(super) fn thousandths(seconds: f64) -> f64 {
    (seconds * 1e3).round() / 1e3
}

pub(super) fn key(state: State) -> String {
    state.word().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_that_rounds_up_carries_into_the_minutes() {
        assert_eq!([0.0, 7.25, 59.96, 601.0].map(clock), ["0:00.0", "0:07.3", "1:00.0", "10:01.0"]);
    }
}
