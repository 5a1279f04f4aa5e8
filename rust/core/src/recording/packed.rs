//! Rows are kept column by column, ticks first, as differences of differences. A steady walk is then all zeros.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

use super::series::{Rows, Steps, Tick};

pub(super) fn serialize<S: Serializer, const N: usize>(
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

pub(super) fn deserialize<'de, D: Deserializer<'de>, const N: usize>(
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_come_back_from_packing_whatever_their_numbers() {
        #[derive(Debug, PartialEq, serde::Serialize, Deserialize)]
        struct Kept(#[serde(with = "super")] Rows<2>);
        let kept = Kept(Steps(vec![(0, [i32::MAX, 1]), (6, [i32::MIN, 2]), (7, [0, 3])]));
        assert_eq!(ron::from_str::<Kept>(&ron::to_string(&kept).unwrap()).unwrap(), kept);
    }
}
