//! The bounced light that a `LightmapGI` has baked into probes.

use glam::{FloatExt, Mat3, Vec3};

/// Turns the first spherical harmonic into the mean over a ball.
const BALL_MEAN: f32 = 0.886_227;
const COEFFICIENTS: usize = 9;
/// A plane of four floats, then the branches over and under it.
const WORDS_PER_SPLIT: usize = 6;
const NO_CELL: i32 = i32::MIN;

/// In bytes, both before and after decompression.
pub const LARGEST_BAKE: usize = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BakeError {
    #[error("it is not a binary LightmapGIData file")]
    NotABake,
    #[error("it is damaged")]
    Damaged,
    #[error("it is in a form that Wary does not know ({0})")]
    Unknown(&'static str),
    #[error("it is larger than {} MB", LARGEST_BAKE >> 20)]
    TooLarge,
    #[error("it holds no light probes")]
    NoProbes,
}

/// Probes joined into tetrahedra, and a tree of planes that finds the one around a point.
#[derive(Clone, Debug, PartialEq)]
pub struct BakedProbes {
    pub(super) is_interior: bool,
    corner: Vec3,
    size: Vec3,
    points: Vec<Vec3>,
    light: Vec<Vec3>,
    cells: Vec<[usize; 4]>,
    splits: Vec<Split>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Split {
    normal: Vec3,
    distance: f32,
    /// A later split, `NO_CELL`, or a cell's index counted down from -1.
    over: i32,
    under: i32,
}

impl BakedProbes {
    /// From the parts of Godot's `probe_data`, which are checked against each other.
    pub fn new(
        (corner, size): (Vec3, Vec3),
        points: Vec<Vec3>,
        harmonics: &[Vec3],
        tetrahedra: &[i32],
        tree: &[i32],
    ) -> Result<Self, BakeError> {
        if points.is_empty() {
            return Err(BakeError::NoProbes);
        }
        let float = |word: i32| f32::from_bits(word as u32);
        let (tetrahedra, spare_corners) = tetrahedra.as_chunks::<4>();
        let (tree, spare_words) = tree.as_chunks::<WORDS_PER_SPLIT>();
        let probes = Self {
            is_interior: false,
            corner,
            size,
            points,
            light: harmonics.iter().step_by(COEFFICIENTS).map(|first| *first * BALL_MEAN).collect(),
            cells: tetrahedra.iter().map(|corners| corners.map(|corner| corner as usize)).collect(),
            splits: tree
                .iter()
                .map(|&[x, y, z, distance, over, under]| Split {
                    normal: Vec3::from([x, y, z].map(float)),
                    distance: float(distance),
                    over,
                    under,
                })
                .collect(),
        };
        let whole = spare_corners.is_empty() && spare_words.is_empty();
        let matched = harmonics.len() == probes.points.len() * COEFFICIENTS;
        if whole && matched && probes.is_sound() { Ok(probes) } else { Err(BakeError::Damaged) }
    }

    fn is_sound(&self) -> bool {
        let leads_on = |from: usize, branch: i32| match branch {
            NO_CELL => true,
            _ if branch < 0 => ((-branch - 1) as usize) < self.cells.len(),
            // Forwards only, so that every walk down the tree ends.
            _ => (from + 1..self.splits.len()).contains(&(branch as usize)),
        };
        !self.splits.is_empty()
            && self
                .splits
                .iter()
                .enumerate()
                .all(|(at, split)| leads_on(at, split.over) && leads_on(at, split.under))
            && self.cells.iter().flatten().all(|corner| *corner < self.points.len())
            && self
                .points
                .iter()
                .chain(&self.light)
                .chain([&self.corner, &self.size])
                .all(|it| it.is_finite())
    }

    /// Linear RGB at a point in the bake's own space, or `None` outside its bounds.
    pub fn light_at(&self, point: Vec3) -> Option<Vec3> {
        self.contains(point)
            .then(|| self.cell_around(point).map_or(Vec3::ZERO, |cell| self.blend(cell, point)))
    }

    pub(super) fn contains(&self, point: Vec3) -> bool {
        point.cmpge(self.corner).all() && point.cmple(self.corner + self.size).all()
    }

    /// Its say among bakes that overlap: 1 at its middle, and next to nothing at its bounds.
    pub(super) fn weight_at(&self, point: Vec3) -> f32 {
        let from_middle = (point - self.corner) / self.size * 2.0 - 1.0;
        let boxed = from_middle.abs().max_element();
        let rounded = from_middle.length().lerp(boxed, boxed);
        (1.0 - rounded * rounded).max(1e-6)
    }

    fn cell_around(&self, point: Vec3) -> Option<[usize; 4]> {
        let mut branch = 0;
        while branch >= 0 {
            let split = self.splits[branch as usize];
            branch =
                if split.normal.dot(point) > split.distance { split.over } else { split.under };
        }
        (branch != NO_CELL).then(|| self.cells[(-branch - 1) as usize])
    }

    fn blend(&self, cell: [usize; 4], point: Vec3) -> Vec3 {
        let [a, b, c, d] = cell.map(|corner| self.points[corner]);
        let edges = Mat3::from_cols(b - a, c - a, d - a);
        let weights = edges
            .try_inverse()
            .map(|inverse| inverse * (point - a))
            .filter(|weights| weights.is_finite());
        let weights = weights.map_or([0.25; 4], |it| [1.0 - it.element_sum(), it.x, it.y, it.z]);
        let light: Vec3 = cell
            .iter()
            .zip(weights)
            .map(|(corner, weight)| self.light[*corner] * weight.clamp(0.0, 1.0))
            .sum();
        if light.is_finite() { light } else { Vec3::ZERO }
    }
}
