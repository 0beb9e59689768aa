//! Who the rows with no user belong to.

use super::interner::Interner;
use super::log::NO_ORDER;
use crate::{Result, memory};

/// Stands for the user of a row that names none.
pub(super) const GUEST: u32 = u32::MAX;
/// Several users have an order of this id, so it says nothing of who a guest is.
const SHARED: u32 = u32::MAX - 1;
/// A guest's id holds no more of the order's than this many characters.
const SHOWN: usize = 200;

/// The user of each order.
pub(super) struct Owners {
    by_order: Vec<u32>,
    /// How many guests have been named by a number.
    numbered: usize,
}

impl Owners {
    /// Some exports name the customer on an order's first line only. The rest is no guest's.
    pub fn new(orders: usize, rows: impl Iterator<Item = (u32, u32)>) -> Result<Self> {
        let mut by_order = memory::filled(GUEST, orders)?;
        for (user, order) in rows.filter(|&(user, order)| user != GUEST && order != NO_ORDER) {
            let owner = &mut by_order[order as usize];
            *owner = if *owner == GUEST || *owner == user { user } else { SHARED };
        }
        Ok(Self { by_order, numbered: 0 })
    }

    /// The user of a row that names none: the order's, or else a new one such as "guest 536414".
    pub fn of(&mut self, order: u32, orders: &Interner, users: &mut Interner) -> Result<u32> {
        let owner = self.by_order.get(order as usize).copied();
        let mut id = match owner {
            Some(known @ ..SHARED) => return Ok(known),
            Some(_) => format!("guest {:.SHOWN$}", orders.name(order)),
            None => self.numbered(),
        };
        let new = users.len() as u32;
        while users.intern(&id)? != new {
            id = self.numbered();
        }
        if owner.is_some() {
            self.by_order[order as usize] = new;
        }
        Ok(new)
    }

    fn numbered(&mut self) -> String {
        self.numbered += 1;
        format!("guest #{}", self.numbered)
    }
}
