//! Vectors on the command line and in output for people.

use std::ffi::OsString;

use anydown::glam::Vec3;

/// Rewrites `--at A B` as `--at A --at B`. clap takes either many values or a leading minus, not both.
pub(crate) fn one_flag_each(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut rewritten: Vec<OsString> = Vec::new();
    for argument in arguments {
        let follows_point = matches!(&rewritten[..], [.., flag, _] if flag == "--at");
        let is_point =
            |text: &str| text.split_once(',').is_some_and(|(first, _)| first.trim().parse::<f32>().is_ok());
        if follows_point && argument.to_str().is_some_and(is_point) {
            rewritten.push("--at".into());
        }
        rewritten.push(argument);
    }
    rewritten
}

pub(crate) fn parse(text: &str) -> Result<Vec3, String> {
    from_words(&text.split(',').collect::<Vec<_>>()).map(|[point]| point)
}

pub(crate) fn from_words<const N: usize>(words: &[&str]) -> Result<[Vec3; N], String> {
    let number = |word: &str| {
        let number = word.trim().parse().ok().filter(|number: &f32| number.is_finite());
        number.ok_or_else(|| format!("`{word:.40}` is not a finite number"))
    };
    if words.len() != N * 3 {
        let wanted =
            if N == 1 { "a point is three numbers, X,Y,Z" } else { "a pair of points is six numbers" };
        return Err(format!("{wanted}, and this has {}", words.len()));
    }
    let numbers = words.iter().map(|word| number(word)).collect::<Result<Vec<f32>, _>>()?;
    Ok(std::array::from_fn(|point| Vec3::from_slice(&numbers[point * 3..])))
}

/// To the millimetre, with no minus sign on a zero.
pub(crate) fn show(vector: Vec3) -> String {
    let [x, y, z] = vector.to_array().map(|part| if part.abs() < 5e-4 { 0.0 } else { part });
    format!("({x:.3}, {y:.3}, {z:.3})")
}
