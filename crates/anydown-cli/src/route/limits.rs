//! How far off the ends of routes in a scene may be. One survey covers them all.

use anydown::glam::Vec3;
use anydown::nav::Navigation;
use anydown::space::Aabb;

use super::{MARGIN, round};
use crate::failure::Refusal;

/// The most metres along an axis from the origin to an end.
const MAX_COORDINATE: f32 = 100_000.0;
/// The most metres along an axis from one end to any other.
const MAX_SPAN: f32 = Navigation::LARGEST - 2.0 * MARGIN;
/// Metres by which a survey is kept under the largest, so that rounding cannot take it over.
const ROUNDING: f32 = 1.0;

/// The box round the ends that have been accepted so far.
#[derive(Default)]
pub(super) struct Ends(Option<Aabb>);

impl Ends {
    /// Accepts a pair of ends, unless one survey could not cover them and those before.
    pub(super) fn add(&mut self, pair: [Vec3; 2]) -> Result<(), Refusal> {
        let own = round(pair, 0.0);
        let all = self.0.map_or(own, |before| {
            round([before.min, before.max, own.min, own.max], 0.0)
        });
        let farthest = own.min.abs().max(own.max.abs()).max_element();
        if farthest > MAX_COORDINATE {
            let cause =
                format!("an end of the route is {farthest} m from the origin along an axis");
            return Err(Refusal::new(
                cause,
                format!("keep each coordinate within {MAX_COORDINATE} m"),
            ));
        }
        let span = own.size().max_element();
        if span > MAX_SPAN {
            let cause = format!("the ends of the route are {span} m apart along an axis");
            return Err(Refusal::new(
                cause,
                format!("divide it into legs of at most {MAX_SPAN} m"),
            ));
        }
        let span = all.size().max_element();
        if span > MAX_SPAN {
            let cause =
                format!("with this row, the routes' ends are spread over {span} m along an axis");
            return Err(Refusal::new(
                cause,
                format!("divide the file into parts of at most {MAX_SPAN} m"),
            ));
        }
        self.0 = Some(all);
        Ok(())
    }
}

/// The box round `ends` with `margin` metres to spare on each side, or as much as a survey can cover.
pub(super) fn survey_bounds(ends: impl IntoIterator<Item = Vec3>, margin: f32) -> Aabb {
    let bounds = round(ends, 0.0);
    let room = (Navigation::LARGEST - ROUNDING - bounds.size()) * 0.5;
    let margins = room.min(Vec3::splat(margin));
    Aabb::new(bounds.min - margins, bounds.max + margins)
}
