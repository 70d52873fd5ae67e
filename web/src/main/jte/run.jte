@import dev.stoker.history.RunRecord
@import dev.stoker.history.Status
@import dev.stoker.ops.LogWindow
@import dev.stoker.web.Page
@param Page page
@param RunRecord run
@param LogWindow log
@template.part.layout(page = page, title = "Run #" + run.id(), area = "Job tracker", content = @`
  @template.part.runHead(page = page, run = run, tab = "Log")
  @template.part.log(log, "/runs/" + run.id(), run.status().equals(Status.RUNNING), "Log")
`)
