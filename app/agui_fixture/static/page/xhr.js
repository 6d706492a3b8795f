// Gives XMLHttpRequest the same treatment as fetch. A request that stays with us is answered through fetch.

/** @param {ReturnType<typeof createWire>} wire @param {Attached.Clock} clock */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it.
function redirectXhr(wire, clock) {
  globalThis.XMLHttpRequest = class extends XMLHttpRequest {
    #method = "";
    #url = new URL(location.href);
    #leaving = new AbortController();
    #headers = new Headers();

    /** @param {string} method @param {string | URL} url @param {[boolean?, string?, string?]} rest */
    open(method, url, ...rest) {
      [this.#method, this.#url] = [method.toUpperCase(), new URL(url, document.baseURI)];
      super.open(method, url, rest[0] ?? true, rest[1], rest[2]);
    }

    /** @param {string} name @param {string} value */
    setRequestHeader(name, value) {
      super.setRequestHeader(name, value);
      this.#headers.append(name, value);
    }

    abort() {
      this.#leaving.abort();
      super.abort();
    }

    /** @param {Document | XMLHttpRequestBodyInit | null} [given] */
    send(given) {
      const body = typeof given === "string" || given instanceof URLSearchParams ? String(given) : undefined;
      const [method, url, { signal }] = [this.#method, this.#url, this.#leaving];
      const [headers, credentials] = [
        this.#headers,
        /** @type {RequestCredentials} */ (this.withCredentials ? "include" : "same-origin"),
      ];
      if (wire.recognise(method, url, body))
        this.#answer(fetch(url, { method, body, signal, headers, credentials }));
      else if (wire.keeps(method, url, body)) this.#answer(wire.localAnswer(body ?? ""));
      else {
        if (!clock.isAmbient())
          clock.track(new Promise((resolve) => this.addEventListener("loadend", resolve)), 3000);
        super.send(given);
      }
    }

    /** @param {object} fields @param {string[]} events */
    #become(fields, ...events) {
      for (const [name, value] of Object.entries(fields))
        Object.defineProperty(this, name, { value, configurable: true });
      for (const type of ["readystatechange", ...events]) this.dispatchEvent(new ProgressEvent(type));
    }

    /** @param {Promise<Response>} coming */
    async #answer(coming) {
      try {
        const { status, headers, body } = await coming;
        const getResponseHeader = (/** @type {string} */ name) => headers.get(name);
        const getAllResponseHeaders = () => [...headers].map((pair) => `${pair.join(": ")}\r\n`).join("");
        this.#become({ readyState: this.HEADERS_RECEIVED, status, getResponseHeader, getAllResponseHeaders });
        let text = "";
        for await (const piece of /** @type {any} */ (body?.pipeThrough(new TextDecoderStream()) ?? [])) {
          text += piece;
          this.#become({ readyState: this.LOADING, responseText: text, response: text }, "progress");
        }
        const response =
          this.responseType === "json" ? await new Response(text).json().catch(() => null) : text;
        this.#become({ readyState: this.DONE, response }, "load", "loadend");
      } catch {
        this.#become(
          { readyState: this.DONE, status: 0 },
          this.#leaving.signal.aborted ? "abort" : "error",
          "loadend",
        );
      }
    }
  };
}
