//! What the usual naming conventions say about a joint.
//!
//! Names only refine what the skeleton's shape shows, so a rig with none still gets a ragdoll.

/// The kind of joint that a name suggests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NameHint {
    /// Clothing, hair or an attachment point. Its subtree is no part of the body.
    Accessory,
    /// An IK target or another control, which is no part of the body unless it moves skin.
    Control,
    /// A marker at the end of its parent's bone.
    End,
    /// A twist, finger or face joint, which is part of the body but too slight for a rigid body.
    Minor,
    Head,
    /// A forearm or a shin, which is about as long as the bone before it.
    LowerLimb,
    None,
}

/// The words that give each hint. An earlier hint takes precedence.
const HINTS: [(NameHint, &str); 6] = [
    (
        NameHint::Accessory,
        "attach cape cloak cloth coat hair handslot ponytail prop scarf skirt slot socket weapon",
    ),
    (
        NameHint::Control,
        "camera control ctl ctrl effector helper ik mch pole target",
    ),
    (NameHint::End, "end nub tip"),
    (
        NameHint::Minor,
        "breast brow ear eye eyelid finger index jaw lip metacarpal pinky roll thumb toe toes \
         tongue twist",
    ),
    (NameHint::Head, "head neck"),
    (
        NameHint::LowerLimb,
        "calf elbow forearm knee lowerarm lowerleg shin",
    ),
];

impl NameHint {
    pub(super) fn of(name: &str) -> Self {
        let mut words = words(name);
        // "ForeArm" and "lower_leg" are each one word to us.
        let pairs: Vec<String> = words.windows(2).map(<[String]>::concat).collect();
        words.extend(pairs);
        let is_in_name = |known: &str| words.iter().any(|word| word == known);
        HINTS
            .iter()
            .find(|(_, known)| known.split_whitespace().any(is_in_name))
            .map_or(Self::None, |&(hint, _)| hint)
    }
}

/// Splits a name into lower-case words, at punctuation, digits and changes of case. A namespace,
/// as in `mixamorig:Hips`, is dropped.
fn words(name: &str) -> Vec<String> {
    let name = name.rsplit(':').next().unwrap_or(name);
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let follows_lower = index > 0 && letters[index - 1].is_lowercase();
        let precedes_lower = letters.get(index + 1).is_some_and(|c| c.is_lowercase());
        if !letter.is_alphabetic() || letter.is_uppercase() && (follows_lower || precedes_lower) {
            spaced.push(' ');
        }
        if letter.is_alphabetic() {
            spaced.push(letter.to_ascii_lowercase());
        }
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_conventions_of_common_tools_are_understood() {
        for (name, hint) in [
            ("mixamorig:LeftForeArm", NameHint::LowerLimb),
            ("mixamorig:HeadTop_End", NameHint::End),
            ("mixamorig:RightHandIndex2", NameHint::Minor),
            ("kneeIK.l", NameHint::Control),
            ("IKFootRoot", NameHint::Control),
            ("upperarm_twist_01_l", NameHint::Minor),
            ("Bip01 L Calf", NameHint::LowerLimb),
            ("spike", NameHint::None),
            ("Bend", NameHint::None),
        ] {
            assert_eq!(NameHint::of(name), hint, "{name}");
        }
    }
}
