package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dextra-mcp/dextra/internal/doctor"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Try each ability, and say how to fix what is missing", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := loadConfig(cmd)
			result := doctor.Run(cmd.Context(), c.Desktop, err)
			lines := []string{fmt.Sprintf("dextra %s on %s", result.Version, result.System)}
			for _, check := range result.Checks {
				mark := "ok"
				if !check.OK {
					mark = "FAIL"
				} else if check.Fix != "" {
					mark = "weak"
				}
				lines = append(lines, fmt.Sprintf("%-4s  %-15s  %s", mark, check.Ability, check.Detail))
				if check.Reason != "" {
					lines = append(lines, fmt.Sprintf("%23s%s: %s", "", cmp.Or(check.Backend.Backend, "nothing"), check.Reason))
				}
				if check.Fix != "" {
					lines = append(lines, fmt.Sprintf("%23sfix: %s", "", check.Fix))
				}
			}
			if err := report(cmd, result, lines...); err != nil || result.OK {
				return err
			}
			return exitStatus(1)
		},
	}
}
