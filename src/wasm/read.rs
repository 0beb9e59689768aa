//! Making ratings, or a profile, from what JavaScript hands over.

use js_sys::{Object, Reflect};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::convert::rating;
use super::options::{TASK_OPTIONS, options};
use super::ratings::RatingsHandle;
use super::task::Task;
use crate::generate::Shape;
use crate::read::{Columns, Dataset, Export, File, Options, Target};
use crate::{Ratings, Result};

enum Goal {
    Ratings(Dataset),
    Profile(Export, Ratings),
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
        columns.map(|columns| options::<Columns>(&columns.into(), &[])).transpose()?;
        let dataset = Dataset::new(options::<Options>(given, TASK_OPTIONS)?)?;
        Ok(Self { goal: Goal::Ratings(dataset), file: None })
    }

    #[wasm_bindgen(js_name = ofProfile)]
    pub fn of_profile(ratings: &RatingsHandle, given: &Object) -> Result<Self> {
        options::<super::model::NoOptions>(given, TASK_OPTIONS)?;
        Ok(Self { goal: Goal::Profile(Export::default(), ratings.0.clone()), file: None })
    }

    /// Adds rows, of which the first is number `first` among all.
    pub fn push(
        &mut self,
        first: usize,
        users: Vec<String>,
        items: Vec<String>,
        ratings: &[f32],
    ) -> Result<()> {
        let Goal::Ratings(dataset) = &mut self.goal else { unreachable!("an export is files") };
        for (row, ((user, item), &packed)) in (first..).zip(users.iter().zip(&items).zip(ratings)) {
            let pushed = dataset.push(user, item, rating(packed));
            pushed.map_err(|error| error.code.because(format!("rows[{row}]: {error}")))?;
        }
        Ok(())
    }

    /// The places of the files to read, in the order to read them.
    pub fn select(&mut self, names: Vec<String>) -> Vec<usize> {
        self.goal.target().select(&Vec::from_iter(names.iter().map(String::as_str)))
    }

    pub fn begin(&mut self, name: &str, size: Option<f64>) {
        self.file = Some(File::new(name, size.map(|size| size as u64)));
    }

    /// Takes the file's next bytes, and says whether they are being held for `end` to read.
    pub fn write(&mut self, bytes: &[u8]) -> Result<bool> {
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
    fn target(&mut self) -> &mut dyn Target {
        match self {
            Self::Ratings(dataset) => dataset,
            Self::Profile(export, _) => export,
        }
    }
}

#[wasm_bindgen]
pub fn generate(given: &Object) -> Result<Task> {
    let shape: Shape = options(given, TASK_OPTIONS)?;
    Ok(Task::new(async move |pace| shape.generate_paced(pace).await.map(RatingsHandle)))
}
