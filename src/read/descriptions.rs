//! The catalogs read so far, and how their ids join those of the ratings.

use super::MAX_CATALOG_BYTES;
use super::dataset::check_width;
use super::header::simplify;
use super::layout::CatalogColumns;
use super::options::Options;
use super::record::{Record, shown};
use crate::data::{self, Builder, Catalog, IdList, Item};
use crate::error::ensure;
use crate::{Code, Result, memory};

/// With this many items on both sides, a catalog that describes none of them is the wrong one.
const TELLING_ITEMS: usize = 10;

#[derive(Default)]
pub(super) struct Descriptions {
    parts: Vec<Part>,
    /// IMDb's numbers that came in the ratings' own rows.
    imdb: Vec<(u32, String)>,
    bytes: usize,
}

/// One catalog. Its items get their ids at the end, when it is known which the ratings use.
#[derive(Default)]
struct Part {
    /// None, for items that are objects.
    file: Option<String>,
    items: Vec<(Item, Option<u32>)>,
    /// Each column that may be the ids, in order of preference, with its simplified name.
    keys: Vec<(String, IdList)>,
}

type Spelling = fn(&str) -> String;

/// pandas turns a column of whole numbers into 1.0, 2.0 as soon as it has a gap.
const SPELLINGS: [Spelling; 3] = [
    |id| id.into(),
    |id| if is_whole(id) { format!("{id}.0") } else { id.into() },
    |id| id.strip_suffix(".0").filter(|id| is_whole(id)).unwrap_or(id).into(),
];

fn is_whole(id: &str) -> bool {
    id.parse::<u64>().is_ok()
}

impl Descriptions {
    pub fn begin(&mut self, file: &str, columns: &CatalogColumns) -> Result<()> {
        let keys = columns.keys.iter().map(|(_, name)| (name.clone(), IdList::default())).collect();
        memory::push(&mut self.parts, Part { file: Some(file.into()), keys, items: Vec::new() })
    }

    pub fn add(&mut self, columns: &CatalogColumns, record: Record) -> Result<()> {
        columns.width.map(|width| check_width(record, width)).transpose()?;
        let ids = Vec::from_iter(columns.keys.iter().map(|&(column, _)| record.text(column)));
        ensure!(ids.iter().any(|id| !id.is_empty()), InvalidFile, "the item is missing");
        if ids.iter().zip(&columns.keys).all(|(id, (_, name))| simplify(id) == *name) {
            return Ok(()); // The header again.
        }
        self.push(columns.titles.item("", record), columns.titles.imdb(record), &ids)
    }

    #[cfg(target_arch = "wasm32")]
    pub fn add_item(&mut self, mut item: Item) -> Result<()> {
        if self.parts.last().is_none_or(|part| part.file.is_some()) {
            self.parts.push(Part { keys: vec![Default::default()], ..Part::default() });
        }
        let id = std::mem::take(&mut item.id);
        self.push(item, None, &[id])
    }

    fn push(&mut self, item: Item, imdb: Option<u32>, ids: &[impl AsRef<str>]) -> Result<()> {
        self.charge(&item, ids.iter().map(|id| id.as_ref().len()).sum())?;
        let part = self.parts.last_mut().expect("a catalog has begun");
        part.keys.iter_mut().zip(ids).try_for_each(|((_, all), id)| all.push(id.as_ref()))?;
        memory::push(&mut part.items, (item, imdb))
    }

    /// Takes note of a description in one of the ratings' own rows, and hands it back.
    pub fn of_row(&mut self, item: Item, imdb: Option<u32>) -> Result<Item> {
        self.charge(&item, item.id.len())?;
        imdb.map(|number| memory::push(&mut self.imdb, (number, item.id.clone()))).transpose()?;
        Ok(item)
    }

    pub fn is_empty(&self) -> bool {
        self.parts.iter().all(|part| part.items.is_empty())
    }

    pub fn into_catalog(self, ratings: &Builder, options: &Options) -> Result<Catalog> {
        let count = self.parts.iter().map(|part| part.items.len()).sum();
        let (mut items, mut imdb) = (memory::with_capacity(count)?, self.imdb);
        for part in self.parts {
            let (key, spell) = part.join(ratings)?;
            for (at, (item, number)) in part.items.into_iter().enumerate() {
                let id = part.keys[key].1.get(at);
                if id.is_empty() {
                    continue;
                }
                if let Some(file) = &part.file {
                    let checked = options.check_id(id, "item").and_then(|()| data::check_id(id));
                    checked.map_err(|error| error.in_file(file))?;
                }
                memory::room_for(0)?;
                number.map(|number| memory::push(&mut imdb, (number, spell(id)))).transpose()?;
                if item != Item::default() || part.file.is_none() {
                    items.push(Item { id: spell(id), ..item });
                }
            }
        }
        memory::room_for(2 * size_of_val(&items[..]))?;
        Ok(Catalog::new(items).with_imdb(imdb))
    }

    /// Counts texts that are about to be kept.
    fn charge(&mut self, item: &Item, id_bytes: usize) -> Result<()> {
        const OVERHEAD: usize = 32;
        let texts = item.genres.iter().chain(&item.tags).chain([&item.title]);
        self.bytes += id_bytes + OVERHEAD + texts.map(|text| text.len() + OVERHEAD).sum::<usize>();
        ensure!(
            self.bytes <= MAX_CATALOG_BYTES,
            LimitExceeded,
            "the catalog takes over {MAX_CATALOG_BYTES} bytes"
        );
        // A `String` cannot fail softly, so make sure of room for the next ones.
        memory::room_for(0)
    }
}

impl Part {
    /// The column and the spelling under which most items are among the ratings'.
    fn join(&self, ratings: &Builder) -> Result<(usize, Spelling)> {
        let own_name = ratings.reading.columns.item.as_deref().map(simplify);
        let fit = |&(key, spell): &(usize, Spelling)| {
            let (name, ids) = &self.keys[key];
            let known = (0..ids.len()).filter(|&at| ratings.has_item(&spell(ids.get(at))));
            (known.count(), Some(name) == own_name.as_ref())
        };
        let ways = (0..self.keys.len()).flat_map(|key| SPELLINGS.map(|spell| (key, spell)));
        let fits = ways.map(|way| (fit(&way), way)).rev();
        let ((known, _), way) = fits.max_by_key(|&(fit, _)| fit).expect("a catalog has an id");
        if known > 0 || self.items.len().min(ratings.item_count()) < TELLING_ITEMS {
            return Ok(way);
        }
        let error = Code::InvalidFile.because(format!(
            "the catalog describes none of the items: its first id is {}, and the ratings' is {}",
            shown(self.keys[way.0].1.get(0)),
            shown(ratings.first_item())
        ));
        let error = error.settled_by(&["columns.item"]);
        Err(if let Some(file) = &self.file { error.in_file(file) } else { error })
    }
}
