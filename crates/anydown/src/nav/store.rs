//! Serialization of navigation data.
//!
//! The bytes are a magic word, a format version, a hash of the level, a checksum of the rest, and
//! then the bounds and the survey in postcard's encoding.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Navigation;
use super::fingerprint::fingerprint;
use super::survey::StoredSurvey;
use crate::Level;
use crate::invalid::Invalid;
use crate::space::Aabb;
use crate::stored::{Digest, Kind, damaged};

const KIND: Kind<8> = Kind {
    name: "navigation",
    magic: b"ANYDNAV\0",
    format: 2,
};

/// Format 1's digest of a level. It covers only where each solid is and how large, to the centimetre.
fn format_1_digest(level: &Level) -> [u8; 8] {
    let mut digest = Digest::new();
    for solid in level.scene.solids.iter().filter(|solid| solid.collides) {
        let bounds = solid.shape.bounds();
        let pose = solid.placement.at_time(0.0).pose;
        for point in [
            bounds.min,
            bounds.max,
            pose.position,
            pose.rotation * Vec3::ONE,
        ] {
            let centimetres = (point * 100.0).round().as_ivec3();
            digest.write(centimetres.to_array().map(i32::to_le_bytes).as_flattened());
        }
    }
    digest.finish()
}

/// The start of the body in every format. Nothing else of format 1 is read.
#[derive(Deserialize)]
struct Start {
    bounds: [Vec3; 2],
}

#[derive(Serialize, Deserialize)]
struct Body {
    bounds: [Vec3; 2],
    survey: StoredSurvey,
}

impl Navigation {
    /// Serializes the survey, with a hash of `level`. Agents are not stored, so add them again after
    /// loading.
    pub fn to_bytes(&self, level: &Level) -> Vec<u8> {
        let Aabb { min, max } = self.bounds();
        KIND.write(
            fingerprint(level),
            &Body {
                bounds: [min, max],
                survey: StoredSurvey::new(&self.survey),
            },
        )
    }

    /// Returns whether `bytes` begin as navigation data does, in any format and for any level.
    pub fn is_stored_in(bytes: &[u8]) -> bool {
        bytes.starts_with(KIND.magic)
    }

    /// Returns whether `bytes` are navigation data in the format that [`Self::to_bytes`] writes,
    /// which loads without being rebuilt.
    pub fn is_in_current_format(bytes: &[u8]) -> bool {
        KIND.open(bytes)
            .is_ok_and(|stored| stored.format == KIND.format)
    }

    /// Deserializes what [`Self::to_bytes`] wrote.
    ///
    /// Format 1 does not record enough to show that the level is unchanged, so the level is surveyed again
    /// for the same bounds, at time zero. Store the result to skip that next time.
    ///
    /// # Errors
    /// Fails if the bytes are damaged, are in a later format, or were made for a level with other
    /// solids or other gravity.
    pub fn from_bytes(bytes: &[u8], level: &Level) -> Result<Self, Invalid> {
        let stored = KIND.open(bytes)?;
        let Start { bounds: [min, max] } = stored.decode(|_| true)?;
        let bounds = Aabb { min, max };
        Self::check_bounds(&bounds).map_err(|_| damaged(KIND.name))?;
        let expected = if stored.format == 1 {
            format_1_digest(level)
        } else {
            fingerprint(level)
        };
        if stored.head != expected {
            let cause = "the data was made for a level with other solids or other gravity";
            return Err(Invalid::new(KIND.name, cause, "build it again"));
        }
        let navigation = if stored.format == 1 {
            Self::within(level, bounds, 0.0)?
        } else {
            let body: Body = stored.decode(|_| true)?;
            let survey = body
                .survey
                .restore(level, bounds, 0.0)
                .ok_or_else(|| damaged(KIND.name))?;
            Self::of_survey(level, survey, 0.0)?
        };
        let covers_all = level
            .world
            .bounds()
            .is_none_or(|all| bounds.join(&all) == bounds);
        Ok(Self {
            covers_all,
            ..navigation
        })
    }
}
