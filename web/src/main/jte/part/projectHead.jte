@import dev.stoker.project.Project
@import dev.stoker.report.Amounts
@param Project project
@param String tab
<div class="head">
  <div>
    <h1>${project.name()}</h1>
    <p class="facts">Version ${project.version()} · Runtime ${project.runtime().value()} · ${Amounts.count(project.pipelines().size(), "pipeline")}</p>
  </div>
  @if(!project.pipelines().isEmpty())<a class="button ${tab.equals("Overview") ? "primary" : ""}" href="/run">Run all</a>@endif
</div>
<nav class="tabs" aria-label="Project">
  @template.part.link("/", "Overview", tab)
  @template.part.link("/dependencies", "Dependencies", tab)
  @template.part.link("/settings", "Settings", tab)
</nav>
