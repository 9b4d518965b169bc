//! The sound effects, which are synthesized once, when the device is opened.

mod layer;
mod recipes;

use rand::SeedableRng;
use rand_pcg::Pcg32;

/// The number of different renderings of a sound that is heard over and over.
const TAKE_COUNT: usize = 3;

/// Declares [`Sound`], with a list that cannot miss one.
macro_rules! sounds {
    ($($name:ident)*) => {
        /// A sound effect.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Sound {
            $($name),*
        }

        impl Sound {
            pub(super) const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

sounds! {
    Carbine Lobber Scattergun Lance Swing Reload Hit Kill Shielded Hurt
    Step Land HardLanding Shift Refused Splash Stroke Grind Bounce
    Spotted Charge Screech Roar Bolt Blast Wreck
    Coin Good Fanfare Bad Siren Gate Tick Heartbeat
    Groan Clank Sparks Steam Drip IceCrack
}

impl Sound {
    /// Returns the most semitones by which each playing is randomly raised or lowered.
    pub(super) fn pitch_variation(self) -> f32 {
        use Sound::*;
        match self {
            Carbine | Scattergun | Lobber | Bolt | Hurt | Swing => 0.8,
            Step | Land | Blast | Wreck | Stroke => 1.5,
            Groan | Clank | Sparks | Steam | Drip | IceCrack => 5.0,
            _ => 0.0,
        }
    }

    /// Returns whether the sound is written in A, and is to be moved to the music's key.
    pub(super) fn is_in_key(self) -> bool {
        matches!(self, Self::Coin | Self::Good | Self::Fanfare | Self::Bad)
    }

    /// Returns whether the sound tells of the game's state rather than of the world, so that no room affects it.
    pub(super) fn is_interface(self) -> bool {
        use Sound::*;
        self.is_in_key() || matches!(self, Hit | Kill | Shielded | Refused | Tick | Heartbeat)
    }

    /// Returns whether the player must hear the sound to survive, so that the music makes way for it.
    pub(super) fn is_warning(self) -> bool {
        matches!(
            self,
            Self::Spotted | Self::Charge | Self::Screech | Self::Roar
        )
    }

    pub(super) fn take_count(self) -> usize {
        if self.pitch_variation() > 0.0 {
            TAKE_COUNT
        } else {
            1
        }
    }
}

/// The mono samples of each take of each sound.
pub(super) struct Bank(Vec<Vec<Vec<f32>>>);

impl Bank {
    pub(super) fn new(sample_rate: f32) -> Self {
        let takes = |&sound: &Sound| {
            let mut rng = Pcg32::seed_from_u64(sound as u64);
            let layers = recipes::layers(sound);
            let render = |_| layer::render(&layers, sample_rate, &mut rng);
            (0..sound.take_count()).map(render).collect()
        };
        Self(Sound::ALL.iter().map(takes).collect())
    }

    pub(super) fn samples(&self, sound: Sound, take: usize) -> &[f32] {
        &self.0[sound as usize][take]
    }
}
