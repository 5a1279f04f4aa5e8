//! Values over time, and how whole numbers are packed.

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

/// Rows are kept column by column, ticks first, as differences of differences. A steady walk is then all zeros.
pub(super) mod packed {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use super::{Rows, Steps, Tick};

    pub fn serialize<S: Serializer, const N: usize>(
        rows: &Rows<N>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..=N).flat_map(|column| {
            let (mut last, mut slope) = (0_i32, 0);
            rows.0.iter().map(move |(tick, row)| {
                let value = if column == 0 { *tick as i32 } else { row[column - 1] };
                let step = value.wrapping_sub(std::mem::replace(&mut last, value));
                step.wrapping_sub(std::mem::replace(&mut slope, step))
            })
        }))
    }

    pub fn deserialize<'de, D: Deserializer<'de>, const N: usize>(
        deserializer: D,
    ) -> Result<Rows<N>, D::Error> {
        let numbers = Vec::<i32>::deserialize(deserializer)?;
        if !numbers.len().is_multiple_of(N + 1) {
            return Err(D::Error::custom("a column is short"));
        }
        let mut rows = vec![(0, [0; N]); numbers.len() / (N + 1)];
        for (column, bends) in numbers.chunks(rows.len().max(1)).enumerate() {
            let (mut value, mut slope) = (0_i32, 0_i32);
            for ((tick, row), bend) in rows.iter_mut().zip(bends) {
                slope = slope.wrapping_add(*bend);
                value = value.wrapping_add(slope);
                if column == 0 { *tick = value as Tick } else { row[column - 1] = value }
            }
        }
        Ok(Steps(rows))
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

    #[test]
    fn rows_come_back_from_packing_whatever_their_numbers() {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        struct Kept(#[serde(with = "packed")] Rows<2>);
        let kept = Kept(Steps(vec![(0, [i32::MAX, 1]), (6, [i32::MIN, 2]), (7, [0, 3])]));
        assert_eq!(ron::from_str::<Kept>(&ron::to_string(&kept).unwrap()).unwrap(), kept);
    }
}
