self.onmessage = ({ data }) => fetch("/run", { method: "POST", body: data }).catch(() => {});
