//! A patch turns one string of bytes into another: the new length, a bit for each byte that
//! differs, and those bytes. The bits are themselves left out eight bytes at a time where all are zero.

/// No entity is encoded in more bytes than this.
pub(crate) const LONGEST: usize = 1024;

/// A mask with a bit for each of `bytes` that is not zero, and those bytes.
fn squeeze(bytes: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let mask = bytes.chunks(8).map(|eight| {
        eight
            .iter()
            .rev()
            .fold(0, |bits, &byte| bits << 1 | u8::from(byte != 0))
    });
    (
        mask.collect(),
        bytes.iter().copied().filter(|&byte| byte != 0).collect(),
    )
}

fn expand(mask: &[u8], length: usize, rest: &mut impl Iterator<Item = u8>) -> Option<Vec<u8>> {
    (0..length)
        .map(|index| {
            if mask.get(index / 8)? >> (index % 8) & 1 == 1 {
                rest.next()
            } else {
                Some(0)
            }
        })
        .collect()
}

fn difference(old: &[u8], new: &[u8]) -> Vec<u8> {
    new.iter()
        .enumerate()
        .map(|(index, byte)| byte ^ old.get(index).unwrap_or(&0))
        .collect()
}

pub(crate) fn patch(old: &[u8], new: &[u8]) -> Vec<u8> {
    let (mask, bytes) = squeeze(&difference(old, new));
    let (outer, mask) = squeeze(&mask);
    [crate::wire::encode(&(new.len() as u16)), outer, mask, bytes].concat()
}

pub(crate) fn apply(old: &[u8], patch: &[u8]) -> Option<Vec<u8>> {
    let (length, rest) = postcard::take_from_bytes::<u16>(patch).ok()?;
    let length = Some(usize::from(length)).filter(|&length| length <= LONGEST)?;
    let (outer, rest) = rest.split_at_checked(length.div_ceil(64))?;
    let mut rest = rest.iter().copied();
    let mask = expand(outer, length.div_ceil(8), &mut rest)?;
    Some(difference(old, &expand(&mask, length, &mut rest)?))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::{apply, patch};

    #[test]
    fn a_patch_restores_any_change_and_a_small_change_is_small() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(4);
        for _ in 0..500 {
            let old: Vec<u8> = (0..random.random_range(0..400))
                .map(|_| random.random())
                .collect();
            let changed = |index| {
                old.get(index)
                    .copied()
                    .filter(|_| random.random_bool(0.8))
                    .unwrap_or(index as u8)
            };
            let new: Vec<u8> = (0..old.len() * 7 % 401).map(changed).collect();
            assert_eq!(apply(&old, &patch(&old, &new)), Some(new));
        }
        // Two bytes of length, five of outer mask, one of mask, and the byte.
        assert_eq!(patch(&[7; 300], &[&[7; 299][..], &[8]].concat()).len(), 9);
    }
}
