// A process's first `Intl.DateTimeFormat` takes 20 ms, and Astro makes one for a log that the site never writes.
// So the build gives the renderer this constructor, whose formats are made on their first use.
export const LazyDateTimeFormat = new Proxy(globalThis.Intl.DateTimeFormat, {
  construct(Real, given: ConstructorParameters<typeof Intl.DateTimeFormat>): object {
    let format: Intl.DateTimeFormat | undefined;
    return new Proxy(Object.create(Real.prototype) as object, {
      get(_, key): unknown {
        const value: unknown = Reflect.get((format ??= new Real(...given)), key);
        return typeof value === 'function' ? value.bind(format) : value;
      },
    });
  },
});
