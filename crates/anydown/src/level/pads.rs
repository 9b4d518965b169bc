//! Previews of the flights from launch pads.

use crate::ballistics::{Projectile, Solution, ThrowError};
use crate::collision::Filter;
use crate::motion::{PadAim, Planner, Settings, Surroundings};
use crate::scene::Pad;

impl Pad {
    /// Returns the flight of a character with these `settings` who stands in the middle of the pad,
    /// at the start of the tick of `surroundings`. Its projectile is the centre of the capsule's
    /// lower sphere, and [`Projectile::arc`] gives the points to draw.
    ///
    /// # Errors
    /// Returns the reason why the pad would not launch that character now.
    pub fn flight(
        &self,
        settings: &Settings,
        surroundings: &Surroundings<'_>,
    ) -> Result<Solution, ThrowError> {
        let planner = Planner {
            settings,
            surroundings: *surroundings.in_world(),
            filter: Filter::default(),
        };
        let pad = self.placement.at_time(surroundings.time);
        let center = planner.standing_center(&pad);
        let in_hand = Projectile::new(center, pad.velocity_at(center));
        Ok(planner.plan(&in_hand, &self.aim())?.solution)
    }

    pub(super) fn aim(&self) -> PadAim<'_> {
        PadAim {
            target: &self.target,
            flight_time: self.flight_time,
            obstacles: None,
        }
    }
}
