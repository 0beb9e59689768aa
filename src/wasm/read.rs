//! Making ratings, or a profile, from what JavaScript hands over.

use js_sys::{Array, Float64Array, Object, Reflect, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::convert::{copy_in, room_to_copy, texts, to_js};
use super::options::{TASK_OPTIONS, options};
use super::ratings::RatingsHandle;
use super::task::Task;
use crate::generate::Shape;
use crate::memory::room_for;
use crate::read::{ChosenColumns, Dataset, Export, File, Options, RowObject, Target};
use crate::{Code, Ratings, Result};

enum Goal {
    Ratings(Box<Dataset>),
    Profile(Export, Box<Ratings>),
}

/// Takes rows, or files piece by piece as they arrive.
#[wasm_bindgen]
pub struct ReaderHandle {
    goal: Goal,
    file: Option<File>,
}

#[wasm_bindgen]
impl ReaderHandle {
    #[wasm_bindgen(js_name = ofRatings)]
    pub fn of_ratings(given: &Object) -> Result<Self> {
        let columns = Reflect::get(given, &"columns".into()).ok().filter(JsValue::is_object);
        columns.map(|columns| options::<ChosenColumns>(&columns.into(), &[])).transpose()?;
        let dataset = Dataset::new(options::<Options>(given, TASK_OPTIONS)?)?;
        Ok(Self { goal: Goal::Ratings(dataset.into()), file: None })
    }

    #[wasm_bindgen(js_name = ofProfile)]
    pub fn of_profile(ratings: &RatingsHandle, given: &Object) -> Result<Self> {
        options::<super::model::NoOptions>(given, TASK_OPTIONS)?;
        Ok(Self { goal: Goal::Profile(Export::default(), ratings.0.clone().into()), file: None })
    }

    /// Which of the rows' fields holds what.
    pub fn fields(&mut self, names: &Array) -> Result<JsValue> {
        Ok(to_js(&self.goal.dataset()?.choose_fields(texts(names)?)?))
    }

    /// Adds rows, of which the first is number `first` among all. A column that the rows lack is
    /// empty, and so is text that one of them lacks. NaN is no number, and infinity a missing one.
    #[allow(clippy::too_many_arguments, reason = "each column crosses the boundary by itself")]
    pub fn push(
        &mut self,
        first: usize,
        users: &Array,
        items: &Array,
        values: &Float64Array,
        times: &Float64Array,
        orders: &Array,
        titles: &Array,
    ) -> Result<()> {
        let dataset = self.goal.dataset()?;
        let [users, items, orders, titles] = [users, items, orders, titles].map(texts);
        let (users, items, orders, titles) = (users?, items?, orders?, titles?);
        let (values, times) = (values.to_vec(), times.to_vec());
        for (at, item) in items.iter().enumerate() {
            let [user, order, title] = [&users, &orders, &titles]
                .map(|texts| texts.get(at).map(String::as_str).filter(|text| !text.is_empty()));
            let [value, time] =
                [&values, &times].map(|numbers| numbers.get(at).copied().filter(|it| !it.is_nan()));
            let value = value.map(|value| value.is_finite().then_some(value as f32));
            dataset.add_object(first + at, RowObject { user, item, value, time, order, title })?;
        }
        Ok(())
    }

    /// Says that the files and items from now on are the catalog.
    #[wasm_bindgen(js_name = beginCatalog)]
    pub fn begin_catalog(&mut self) -> Result<()> {
        self.goal.dataset().map(Dataset::begin_catalog)
    }

    /// Adds catalog items, of which the first is number `first` among all.
    pub fn describe(&mut self, items: &Array, first: usize) -> Result<()> {
        let dataset = self.goal.dataset()?;
        (first..).zip(items.iter()).try_for_each(|(at, item)| {
            room_to_copy(&Object::values(item.unchecked_ref::<Object>()).flat(1))?;
            let item = serde_wasm_bindgen::from_value(item).expect("the facade checks each item");
            dataset.describe(item).map_err(|error| error.within(format_args!("catalog[{at}]")))
        })
    }

    /// The places of the files to read, in the order to read them.
    pub fn select(&mut self, names: &Array) -> Result<Vec<usize>> {
        let names = texts(names)?;
        room_for(names.iter().map(|name| name.len() + 64).sum())?;
        Ok(self.goal.target().select(&Vec::from_iter(names.iter().map(String::as_str))))
    }

    pub fn begin(&mut self, name: &str, size: Option<f64>) {
        self.file = Some(File::new(name, size.map(|size| size as u64)));
    }

    /// Takes the file's next bytes, and says whether they are being held for `end` to read.
    pub fn write(&mut self, bytes: &Uint8Array) -> Result<bool> {
        let bytes = &copy_in(bytes)?;
        let file = self.file.as_mut().expect("a file has begun");
        file.write(self.goal.target(), bytes).map(|()| file.is_zip())
    }

    /// Ends the file. The task's result is this reader again.
    pub fn end(mut self) -> Task {
        Task::new(async move |pace| {
            let file = self.file.take().expect("a file has begun");
            file.end(self.goal.target(), pace).await.map(|()| self)
        })
    }

    pub fn finish(self) -> Task {
        Task::new(async move |pace| match self.goal {
            Goal::Ratings(dataset) => Ok(RatingsHandle(dataset.finish(pace).await?).into()),
            Goal::Profile(export, ratings) => {
                // To serde, a struct with a flattened field is a map.
                let as_objects = serde_wasm_bindgen::Serializer::json_compatible();
                Ok(export.finish(&ratings, pace).await?.serialize(&as_objects).unwrap_throw())
            }
        })
    }
}

impl Goal {
    fn dataset(&mut self) -> Result<&mut Dataset> {
        match self {
            Self::Ratings(dataset) => Ok(dataset),
            Self::Profile(..) => Err(Code::InvalidArgument.because("an export must be files")),
        }
    }

    fn target(&mut self) -> &mut dyn Target {
        match self {
            Self::Ratings(dataset) => &mut **dataset,
            Self::Profile(export, _) => export,
        }
    }
}

#[wasm_bindgen]
pub fn generate(given: &Object) -> Result<Task> {
    let shape: Shape = options(given, TASK_OPTIONS)?;
    Ok(Task::new(async move |pace| shape.generate_paced(pace).await.map(RatingsHandle)))
}
