//! Values over time, and the whole numbers that they are kept as.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Ticks are counted from the start of the recording.
pub(crate) type Tick = u32;

/// Each value holds from its tick until the next one's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Steps<T>(pub Vec<(Tick, T)>);

impl<T> Default for Steps<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: PartialEq> Steps<T> {
    /// Adds a value, unless it is the one that holds already. Returns whether it was added.
    pub fn set(&mut self, tick: Tick, value: T) -> bool {
        let is_new = self.last() != Some(&value);
        self.0.extend(is_new.then_some((tick, value)));
        is_new
    }

    pub fn last(&self) -> Option<&T> {
        Some(&self.0.last()?.1)
    }

    /// How many values there are up to and including `tick`.
    fn count_until(&self, tick: Tick) -> usize {
        self.0.partition_point(|(at, _)| *at <= tick)
    }

    /// The value that holds, with the tick since which it has.
    pub fn entry_at(&self, tick: Tick) -> Option<&(Tick, T)> {
        self.0.get(self.count_until(tick).checked_sub(1)?)
    }

    pub fn at(&self, tick: Tick) -> Option<&T> {
        Some(&self.entry_at(tick)?.1)
    }

    /// The value that starts at this very tick.
    pub fn starting_at(&self, tick: Tick) -> Option<&T> {
        self.entry_at(tick).filter(|(at, _)| *at == tick).map(|(_, value)| value)
    }

    /// Makes `start` the first tick, with the value that held then.
    pub fn trim(&mut self, start: Tick) {
        self.0.drain(..self.count_until(start).saturating_sub(1));
        self.0.iter_mut().for_each(|(at, _)| *at = at.saturating_sub(start));
    }

    /// Whether its ticks are in order, and none is after `end`.
    pub fn is_sound(&self, end: Tick) -> bool {
        self.0.is_sorted_by_key(|(at, _)| *at) && self.0.last().is_none_or(|(at, _)| *at <= end)
    }
}

impl<T: PartialEq> Steps<Option<T>> {
    pub fn get(&self, tick: Tick) -> Option<&T> {
        self.at(tick)?.as_ref()
    }

    pub fn latest(&self) -> Option<&T> {
        self.last()?.as_ref()
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().filter_map(|(_, value)| value.as_ref())
    }
}

pub(crate) type Rows<const N: usize> = Steps<[i32; N]>;

impl<const N: usize> Rows<N> {
    /// The samples on either side of `tick`, and the share of the way from the first to the second.
    pub fn around(&self, tick: Tick) -> Option<(&[i32; N], &[i32; N], f32)> {
        let count = self.count_until(tick);
        let (start, before) = self.0.get(count.checked_sub(1)?)?;
        let Some((end, after)) = self.0.get(count) else { return Some((before, before, 0.0)) };
        Some((before, after, (tick - start) as f32 / (end - start) as f32))
    }
}

/// A number in thousandths, so lengths are in millimetres.
pub(crate) fn fix(number: f32) -> i32 {
    (number * 1e3).round() as i32
}

pub(crate) fn unfix(thousandths: i32) -> f32 {
    thousandths as f32 / 1e3
}

pub(crate) fn fix_point(point: Vec3) -> [i32; 3] {
    point.to_array().map(fix)
}

/// The point with which `row` starts.
pub(crate) fn unfix_point(row: &[i32]) -> Vec3 {
    Vec3::new(unfix(row[0]), unfix(row[1]), unfix(row[2]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trimmed_series_starts_with_the_value_that_held() {
        let mut steps = Steps(vec![(0, 'a'), (5, 'b'), (9, 'c')]);
        steps.trim(7);
        assert_eq!(steps.0, [(0, 'b'), (2, 'c')]);
    }
}
