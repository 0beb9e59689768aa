// `workerd test` runs this, which asks the two workers through their bindings.
export default {
  async test(_, { edge, unconfigured }) {
    for (const worker of [edge, unconfigured]) {
      console.log(await (await worker.fetch("http://shop.test/?item=1")).text());
    }
  },
};
