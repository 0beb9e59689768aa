//! Leaving people out, so that nothing of theirs stays behind.

use super::{Csr, IdList, Ids, Ratings, Scale, Side};
use crate::{Result, memory};

impl Ratings {
    /// The same dataset, as if these users had never been in it.
    pub fn without(&self, users: impl IntoIterator<Item: AsRef<str>>) -> Result<Self> {
        let mut gone = memory::filled(false, self.users().size())?;
        for user in users {
            gone[self.user(user.as_ref())? as usize] = true;
        }
        self.filter(|user, _| !gone[user as usize])?.compacted()
    }

    /// The same ratings, less all that is left of those that were filtered out or taken back: the
    /// ids that now have none, and a top of the scale that only they reached. Indices change.
    pub fn compacted(&self) -> Result<Self> {
        let ((users, user_indices), (items, item_indices)) =
            (renumber(self.users())?, renumber(self.items())?);
        let entries = self.entries().map(|(user, item, rating)| {
            (item_indices[item as usize], user_indices[user as usize], rating)
        });
        let mut scale = self.scale();
        if scale.counts {
            let most = entries.clone().map(|(.., count)| count).fold(0.0, f32::max);
            scale = Scale { like_above: scale.like_above, ..Scale::of_counts(most) };
        }
        // Going through the items leaves each user's row in order.
        let by_user = Csr::gather(items.len(), entries)?.transpose(users.len())?;
        Self::from_rows(users, items, by_user, scale, self.catalog.clone())
    }
}

/// The ids that have ratings, and the new index of each old one.
fn renumber(side: &Side) -> Result<(Ids, Vec<u32>)> {
    let (mut kept, mut indices) = (IdList::default(), memory::filled(0, side.size())?);
    for (new, old) in (0..).zip(side.present()) {
        kept.push(side.ids().name(old))?;
        indices[old as usize] = new;
    }
    Ok((Ids::from_sorted(kept), indices))
}
