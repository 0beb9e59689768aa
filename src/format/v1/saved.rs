//! A saved model of version 1: its ratings, its options, its biases, and what its method learned.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Field, Migration, list, one};
use crate::format::{Body, check, corrupt};
use crate::{Result, memory};

// A choice was stored as its place in one of these lists.
const METHODS: &str = "blend user-knn item-knn bias popular pmf bnmf m-distance";
const SIMILARITIES: &str = "ejnr jnr jaccard msd jmsd cjmsd cosine adjusted-cosine \
    centered-cosine pearson constrained-pearson spearman spearman-unranked singularities pip nhsm \
    genetic";
const AGGREGATIONS: &str = "mean weighted-mean deviation-from-mean residual";
const NEIGHBORHOODS: &str = "per-user per-item";
const KERNELS: &str = "auto sparse bitset simd columns";

impl<'a> Migration<'_, 'a> {
    pub(super) fn saved(&mut self) -> Result<()> {
        self.ratings()?;
        let method = self.options()?;
        self.fields(&[
            ("biases.mean", one::<f64>),
            ("biases.users", list::<f32>),
            ("biases.items", list::<f32>),
        ])?;
        match method {
            "blend" => self.fields(&[
                ("links.offsets", list::<u32>),
                ("links.items", list::<u32>),
                ("links.weights", list::<f32>),
                ("noise.usual", one::<f32>),
                ("noise.items", list::<f32>),
            ]),
            "pmf" | "bnmf" => self.factors(),
            _ => Ok(()),
        }
    }

    fn ratings(&mut self) -> Result<()> {
        self.fields(&[("scale", one::<(f32, f32, f32, bool)>), ("duplicates", one::<u64>)])?;
        self.table(&[
            ("catalog.ids", one::<&str>),
            ("catalog.titles", one::<&str>),
            ("catalog.years", one::<Option<u16>>),
            ("catalog.genres", list::<&str>),
        ])?;
        self.fields(&[
            ("catalog.imdb", list::<(u32, &str)>),
            ("users", list::<&str>),
            ("items", list::<&str>),
            ("ratings.values", list::<f32>),
        ])?;
        let (users, before) = (self.new.body("users")?.take_count()?, self.old.bytes);
        one::<u64>(self.old)?;
        (0..users).try_for_each(|_| varints(self.old))?;
        self.new.insert("ratings.rows", &before[..before.len() - self.old.bytes.len()]);
        Ok(())
    }

    /// Every method's options were stored, and a missing one stood for the default of that time.
    fn options(&mut self) -> Result<&'static str> {
        let method = self.choice("method", METHODS)?;
        self.choice("similarity", SIMILARITIES)?;
        let has_neighbors = matches!(method, "blend" | "user-knn" | "item-knn");
        if let Some(k) = self.old.take::<Option<u64>>()?.filter(|&k| has_neighbors || k != 100) {
            self.encode("k", k);
        }
        self.choice("aggregation", AGGREGATIONS)?;
        self.choice("neighborhood", NEIGHBORHOODS)?;
        self.option("like-above", None::<f64>)?;
        self.choice("kernel", KERNELS)?;
        self.option("density-threshold", None::<f64>)?;
        let seed = self.old.take::<Option<u32>>()?.unwrap_or(1);
        self.encode("seed", seed);
        self.encode("genetic-seed", seed);
        self.option("factors", Some(50u64))?;
        self.option("iterations", Some(80u64))?;
        self.option("biases", Some(true))?;
        self.option("regularization", Some(0.055))?;
        self.option("learning-rate", Some(0.01))?;
        self.option("alpha", Some(0.8))?;
        self.option("beta", Some(5.0))?;
        self.option("binned", None::<bool>)?;
        self.option("radius", None::<f64>)?;
        self.option("genetic-weights", None::<[f64; 5]>)?;
        Ok(method)
    }

    fn factors(&mut self) -> Result<()> {
        let rest: [Field; 2] = [list::<f32>, list::<bool>];
        self.fields(&[("factors.steps", one::<(f32, f32)>), ("factors.mean", one::<f32>)])?;
        self.padded_rows("factors.users")?;
        self.fields(&[("factors.users.biases", rest[0]), ("factors.users.valid", rest[1])])?;
        self.padded_rows("factors.items")?;
        self.fields(&[("factors.items.biases", rest[0]), ("factors.items.valid", rest[1])])?;
        self.padded_rows("factors.trials")
    }

    /// Rows of factors were padded to whole vectors of eight floats.
    fn padded_rows(&mut self, tag: &'a str) -> Result<()> {
        let factors: usize = self.new.get("factors")?;
        let (width, vectors): (usize, _) = (self.old.take()?, self.old.take_count()?);
        check((1..=1000).contains(&factors), "factors")?;
        check(vectors == 0 || width == factors.div_ceil(8) && vectors % width == 0, tag)?;
        let padded = self.old.bytes.split_off(..vectors.saturating_mul(32));
        let rows = padded.ok_or_else(|| corrupt(tag))?.chunks(32 * factors.div_ceil(8));
        let mut body = encoded(rows.len() * factors);
        memory::reserve(&mut body, rows.len() * factors * 4)?;
        rows.for_each(|row| body.extend_from_slice(&row[..4 * factors]));
        self.new.insert(tag, body);
        Ok(())
    }

    fn choice(&mut self, tag: &'a str, names: &'static str) -> Result<&'static str> {
        let name = names.split(' ').nth(self.old.take()?).ok_or_else(|| corrupt(tag))?;
        self.encode(tag, name);
        Ok(name)
    }

    fn option<T>(&mut self, tag: &'a str, default: Option<T>) -> Result<()>
    where
        T: Serialize + DeserializeOwned,
    {
        if let Some(value) = self.old.take::<Option<T>>()?.or(default) {
            self.encode(tag, value);
        }
        Ok(())
    }

    fn encode(&mut self, tag: &'a str, value: impl Serialize) {
        self.new.insert(tag, encoded(value));
    }
}

fn encoded(value: impl Serialize) -> Vec<u8> {
    postcard::to_slice(&value, &mut [0; 64]).expect("an option is short").to_vec()
}

/// Passes over a list of varints without decoding them: each ends at a byte below 128.
fn varints(old: &mut Body) -> Result<()> {
    let mut left = old.take_count()?;
    while left > 0 {
        let bytes = old.bytes.split_off(..left).ok_or_else(|| corrupt("ratings"))?;
        left -= bytes.iter().filter(|&&byte| byte < 128).count();
    }
    Ok(())
}
