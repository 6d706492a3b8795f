// Copies what may be a run to the driver, and changes nothing that the app sends or gets.

// biome-ignore lint/correctness/noUnusedVariables: driver/live.py appends the call.
function tapRuns() {
  // The script of an attached page replaces these later.
  const [nativeFetch, now] = [fetch.bind(window), performance.now.bind(performance)];
  const state = { open: 0, ended: 0 };
  let leaving = false;
  addEventListener("beforeunload", () => {
    leaving = true;
  });

  /** @param {string} type @param {object} [fields] */
  const tell = (type, fields) =>
    aguiFixtureHeard({ type, ms: performance.timeOrigin + now(), ...fields }).catch(() => {});

  /** Follows one request. The driver decides whether it is a run. @param {string} url @param {unknown} body @param {string[][]} headers */
  function follow(url, body, headers) {
    if (typeof body !== "string" || !body.includes('"messages"')) return;
    const id = Math.random();
    leaving = false;
    state.open++;
    tell("asked", { id, url, body, headers });
    return {
      /** @param {number} status @param {string[][]} headers */
      answered: (status, headers) => tell("answered", { id, status, headers }),
      /** @param {Uint8Array} bytes */
      got: (bytes) =>
        tell("got", { id, bytes: Array.from(bytes, (byte) => String.fromCharCode(byte)).join("") }),
      /** @param {"closed" | "dropped" | "abandoned"} how */
      ended(how) {
        state.open--;
        state.ended++;
        tell("ended", { id, how: leaving && how === "dropped" ? "abandoned" : how });
      },
    };
  }

  globalThis.fetch = async (resource, options) => {
    const given = resource instanceof Request ? resource : undefined;
    if ((options?.method ?? given?.method)?.toUpperCase() !== "POST") return nativeFetch(resource, options);
    const request = new Request(resource, options);
    const isJson = /json|^text/.test(request.headers.get("content-type") ?? "");
    const body = typeof options?.body === "string" ? options.body : isJson && (await request.clone().text());
    const run = follow(request.url, body, [...request.headers]);
    const coming = nativeFetch(request);
    const copy = async () => {
      const reply = (await coming).clone();
      run?.answered(reply.status, [...reply.headers]);
      for await (const bytes of /** @type {any} */ (reply.body) ?? []) run?.got(bytes);
    };
    if (run)
      copy().then(
        () => run.ended("closed"),
        () => run.ended(request.signal.aborted ? "abandoned" : "dropped"),
      );
    return coming;
  };

  const Native = XMLHttpRequest;
  globalThis.XMLHttpRequest = class extends Native {
    #url = "";
    /** @type {string[][]} */
    #headers = [];

    /** @param {string} method @param {string | URL} url @param {[boolean?, string?, string?]} rest */
    open(method, url, ...rest) {
      [this.#url, this.#headers] = [new URL(url, document.baseURI).href, []];
      super.open(method, url, rest[0] ?? true, rest[1], rest[2]);
    }

    /** @param {string} name @param {string} value */
    setRequestHeader(name, value) {
      this.#headers.push([name, String(value)]);
      super.setRequestHeader(name, value);
    }

    /** @param {Document | XMLHttpRequestBodyInit | null} [body] */
    send(body) {
      const run = ["", "text"].includes(this.responseType) && follow(this.#url, body, this.#headers);
      if (run) {
        const over = new AbortController();
        let length = 0;
        /** @param {string} type @param {() => void} listener */
        const on = (type, listener) => this.addEventListener(type, listener, over);
        on("readystatechange", () => {
          if (this.readyState === this.HEADERS_RECEIVED)
            run.answered(this.status, [["content-type", this.getResponseHeader("content-type") ?? ""]]);
          if (this.responseText.length > length)
            run.got(new TextEncoder().encode(this.responseText.slice(length)));
          length = this.responseText.length;
        });
        on("load", () => run.ended("closed"));
        on("error", () => run.ended("dropped"));
        for (const type of ["abort", "timeout"]) on(type, () => run.ended("abandoned"));
        on("loadend", () => over.abort());
      }
      super.send(body);
    }
  };

  return { state, tell };
}
