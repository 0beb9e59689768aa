using Workerd = import "/workerd/workerd.capnp";

const config :Workerd.Config = (services = [
  (name = "internet", network = (allow = [])),
  (name = "ask", worker = (
    compatibilityDate = "2025-09-01",
    modules = [(name = "main", esModule = embed "ask.js")],
    bindings = [(name = "edge", service = "edge"), (name = "unconfigured", service = "unconfigured")],
  )),
  (name = "edge", worker = (
    compatibilityDate = "2025-09-01",
    modules = [
      (name = "main", esModule = embed "built/edge.js"),
      (name = "ejnr/simd.wasm", wasm = embed "node_modules/ejnr/dist/wasm/simd/ejnr_bg.wasm"),
      (name = "model.ejnr", data = embed "model.ejnr"),
    ],
  )),
  (name = "unconfigured", worker = (
    compatibilityDate = "2025-09-01",
    modules = [
      (name = "main", esModule = embed "built/unconfigured.js"),
      (name = "model.ejnr", data = embed "model.ejnr"),
    ],
  )),
]);
